package gltf

import (
	"github.com/lsd/lsd/pkg/geom"
)

// Path is the property of a node that a channel drives.
type Path string

// The paths that are played. Morph weights are left out.
const (
	Translation Path = "translation"
	Rotation    Path = "rotation"
	Scale       Path = "scale"
	Visible     Path = "extensions/" + visibility + "/visible" // only through a pointer; 0 is hidden
)

// Interpolation is how a channel goes from one key to the next.
type Interpolation string

// The kinds of interpolation.
const (
	Step   Interpolation = "STEP"
	Linear Interpolation = "LINEAR"
	Cubic  Interpolation = "CUBICSPLINE"
)

// Clip is one animation.
type Clip struct {
	Name     string
	Duration float64 // the time of its last keyframe in seconds, even in a channel that is not played
	Channels []Channel
	Err      error // why it cannot be played, or nil
}

// Channel holds the keyframes of one path of one node. A clip has at most one channel for
// each node and path.
type Channel struct {
	Node          int
	Path          Path
	Interpolation Interpolation
	Times         []float64 // in seconds, never decreasing; channels may share them
	// Values has one entry per keyframe. A cubic channel has three: the in-tangent, the value
	// and the out-tangent. The fourth number of a vector is 0.
	Values [][4]float64
}

type channel struct {
	Sampler *jsonIndex `json:"sampler"`
	Target  target     `json:"target"`
}

type sampler struct {
	Input         *jsonIndex    `json:"input"`
	Output        *jsonIndex    `json:"output"`
	Interpolation Interpolation `json:"interpolation"`
}

func (r *reader) planClip(clip *Clip, index int) error {
	path := indexPath("animations", index)
	var animation struct {
		Name     string  `json:"name"`
		Channels rawList `json:"channels"`
		Samplers rawList `json:"samplers"`
	}
	if err := r.decode(path, r.Animations[index], &animation); err != nil {
		return err
	}
	type property struct {
		node jsonIndex
		path Path
	}
	clip.Name = animation.Name
	driven := map[property]bool{}
	for i, entry := range animation.Channels {
		var c channel
		place := indexPath(path+".channels", i)
		if err := r.decode(place, entry, &c); err != nil {
			return err
		}
		s, samplerPlace, err := resolve(r, place+".sampler", c.Sampler, path+".samplers", animation.Samplers, sampler{Interpolation: Linear})
		if err != nil {
			return err
		}
		keys, err := r.planTimes(clip, samplerPlace+".input", s.Input)
		if err != nil {
			return err
		}
		node, what := c.Target.Node, c.Target.Path
		isPointer := what == pointerPath && r.marked
		if isPointer {
			node, what = followPointer(c.Target.Extensions.Animation.Pointer)
		}
		switch {
		case node == nil || what == "weights":
			continue
		case !isPointer && what != Translation && what != Rotation && what != Scale:
			return r.errorf(place+".target.path", "expected translation, rotation, scale or weights, found %q", what)
		case driven[property{*node, what}]:
			return r.errorf(place+".target", "the %s of %s has an earlier channel in this clip", what, indexPath("nodes", *node))
		}
		if err := r.checkIndex(place+".target.node", node, "nodes", len(r.Nodes)); err != nil {
			return err
		}
		if err := r.planChannel(clip, samplerPlace, s, Channel{Node: int(*node), Path: what, Interpolation: s.Interpolation}, keys); err != nil {
			return err
		}
		driven[property{*node, what}] = true
	}
	return nil
}

// planTimes plans the decoding of a sampler's input, and returns its number of keyframes.
// Two keyframes may have the same time, since exporters write a jump that way.
func (r *reader) planTimes(clip *Clip, path string, index *jsonIndex) (int, error) {
	keys, err := r.planAccessor(path, index, scalarUse())
	if err != nil {
		return 0, err
	}
	r.pending = append(r.pending, func() error {
		times, err := r.readAccessor(*index, scalarUse())
		if err != nil {
			return err
		}
		for i := 1; i < keys; i++ {
			if times[i] < times[i-1] {
				return r.errorf(path, "expected rising times, found %g s after %g s at key %d", float32(times[i]), float32(times[i-1]), i)
			}
		}
		clip.Duration = max(clip.Duration, times[keys-1])
		return nil
	})
	return keys, r.charge(path, keys)
}

// planChannel plans the decoding of a sampler's output, which then adds the channel to the clip.
func (r *reader) planChannel(clip *Clip, path string, s sampler, c Channel, keys int) error {
	u, valuesPerKey := vec3Use(), 1
	switch c.Path {
	case Rotation:
		u = rotationUse()
	case Visible:
		u = scalarUse()
	}
	switch s.Interpolation {
	case Step, Linear:
	case Cubic:
		valuesPerKey = 3
	default:
		return r.errorf(path+".interpolation", "expected STEP, LINEAR or CUBICSPLINE, found %q", s.Interpolation)
	}
	count, err := r.planAccessor(path+".output", s.Output, u)
	if err != nil {
		return err
	}
	if count != keys*valuesPerKey {
		return r.errorf(path+".output", "expected %d values for %d %s keys, found %d", keys*valuesPerKey, keys, s.Interpolation, count)
	}
	r.pending = append(r.pending, func() (err error) {
		c.Times = r.decoded[*s.Input]
		c.Values, err = r.readKeyframes(path, *s.Output, u, valuesPerKey)
		clip.Channels = append(clip.Channels, c)
		return err
	})
	return r.charge(path, 4*count)
}

// readKeyframes decodes a sampler's output. It normalises rotations, but not their tangents.
func (r *reader) readKeyframes(path string, output jsonIndex, u accessorUse, valuesPerKey int) ([][4]float64, error) {
	numbers, err := r.readAccessor(output, u)
	if err != nil {
		return nil, err
	}
	values := make([][4]float64, len(numbers)/u.width)
	for i := range values {
		copy(values[i][:u.width], numbers[i*u.width:])
		if u.width != 4 || i%valuesPerKey != valuesPerKey/2 {
			continue
		}
		q := quaternion(values[i][:]).Unit()
		if q == (geom.Quat{}) {
			return nil, r.errorf(path+".output", "the rotation of key %d has length 0", i/valuesPerKey)
		}
		values[i] = [4]float64{q.X, q.Y, q.Z, q.W}
	}
	return values, nil
}
