package glb

import (
	"math"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// value is the value of a property, which uses one to four of the components.
type value [4]float32

// keyframe is a value at a time in seconds.
type keyframe struct {
	time  float32
	value value
}

// track is one property over time, for linear interpolation. It has no keyframes
// while the property has never changed.
type track struct {
	keys    []keyframe
	current value
}

// step is the time from one frame to the next.
type step struct {
	from, to float32
	first    bool // there is no frame before
}

// set gives the track its value at the end of a step, and returns the number of keyframes added.
// If jump is set, the old value holds until just before the end, instead of being interpolated.
func (t *track) set(s step, v value, jump bool) int {
	before := len(t.keys)
	if !s.first && v != t.current {
		hold := s.from
		if jump {
			// This is far enough before the frame to remain a separate keyframe in an editor that counts time in frames.
			hold = min(s.to-(s.to-s.from)/16, math.Nextafter32(s.to, 0))
		}
		if before == 0 || t.keys[before-1].time < hold {
			t.keys = append(t.keys, keyframe{hold, t.current})
		}
		t.keys = append(t.keys, keyframe{s.to, v})
	}
	t.current = v
	return len(t.keys) - before
}

// first returns the value at time 0.
func (t *track) first() value {
	if t.keys == nil {
		return t.current
	}
	return t.keys[0].value
}

// pose is a node's translation and rotation over time.
type pose struct{ translation, rotation track }

// set is [track.set] for a pose that is given in the scene's axes.
func (p *pose) set(s step, up scene.Axis, position geom.Vec3, q geom.Quat, jump bool) int {
	rotation := vector(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}, up)
	rotation[3] = float32(q.W)
	var dot float32
	for i, x := range rotation {
		dot += x * p.rotation.current[i]
	}
	if dot < 0 { // stay in one hemisphere, or editors that interpolate each component would take the long way round
		rotation = value{-rotation[0], -rotation[1], -rotation[2], -rotation[3]}
	}
	return p.translation.set(s, vector(position, up), jump) + p.rotation.set(s, rotation, jump)
}

// vector converts a point or a direction to glTF's axes.
func vector(v geom.Vec3, up scene.Axis) value {
	if up == scene.UpY {
		return value{float32(v.X), float32(v.Y), float32(v.Z)}
	}
	return value{float32(v.X), float32(v.Z), float32(0 - v.Y)}
}

// scaleVector is like [vector] for a scale, whose components are reordered but keep their signs.
func scaleVector(v geom.Vec3, up scene.Axis) value {
	if up != scene.UpY {
		v.Y = -v.Y
	}
	return vector(v, up)
}

func linear(c scene.Color) value {
	var alpha float32
	if c.A > 0 {
		alpha = min(c.A, 1)
	}
	return value{float32(appearance.Linear(c.R)), float32(appearance.Linear(c.G)), float32(appearance.Linear(c.B)), alpha}
}
