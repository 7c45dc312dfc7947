package gltf

import (
	"github.com/lsd/lsd/pkg/geom"
)

// Path is the part of a node's transform that a channel drives.
type Path string

// The paths that are played. Morph weights and the targets of extensions are left out.
const (
	Translation Path = "translation"
	Rotation    Path = "rotation"
	Scale       Path = "scale"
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
	Duration float64 // the time of its last key, in seconds, whether that is played or not
	Channels []Channel
}

// Channel is the keys of one path of one node. No two in a clip share both.
type Channel struct {
	Node          int
	Path          Path
	Interpolation Interpolation
	Times         []float64 // in seconds, never falling; channels may share them
	// Values has one for each key, or for a cubic channel three: the slope
	// before, the value and the slope after. A vector's fourth number is 0.
	Values [][4]float64
}

type channel struct {
	Sampler *whole `json:"sampler"`
	Target  struct {
		Node *whole `json:"node"`
		Path Path   `json:"path"`
	} `json:"target"`
}

type sampler struct {
	Input         *whole        `json:"input"`
	Output        *whole        `json:"output"`
	Interpolation Interpolation `json:"interpolation"`
}

func (r *reader) readClips(m *Model) error {
	m.Clips = make([]Clip, len(r.Animations))
	for i, entry := range r.Animations {
		if err := r.readClip(&m.Clips[i], at("animations", i), entry); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readClip(clip *Clip, path string, text []byte) error {
	var animation struct {
		Name     string `json:"name"`
		Channels list   `json:"channels"`
		Samplers list   `json:"samplers"`
	}
	if err := r.decode(path, text, &animation); err != nil {
		return err
	}
	type target struct {
		node whole
		path Path
	}
	clip.Name = animation.Name
	driven := map[target]bool{}
	for i, entry := range animation.Channels {
		var c channel
		place := at(path+".channels", i)
		if err := r.decode(place, entry, &c); err != nil {
			return err
		}
		s, samplerPlace, err := follow(r, place+".sampler", c.Sampler, path+".samplers", animation.Samplers, sampler{Interpolation: Linear})
		if err != nil {
			return err
		}
		times, err := r.times(samplerPlace+".input", s.Input)
		if err != nil {
			return err
		}
		clip.Duration = max(clip.Duration, times[len(times)-1])
		node, what := c.Target.Node, c.Target.Path
		switch {
		case node == nil || what == "weights":
			continue
		case what != Translation && what != Rotation && what != Scale:
			return r.errorf(place+".target.path", "expected translation, rotation, scale or weights, found %q", what)
		case driven[target{*node, what}]:
			return r.errorf(place+".target", "the %s of %s has an earlier channel in this clip", what, at("nodes", *node))
		}
		if err := r.within(place+".target.node", node, "nodes", len(r.Nodes)); err != nil {
			return err
		}
		values, err := r.keys(samplerPlace, s, what, len(times))
		if err != nil {
			return err
		}
		driven[target{*node, what}] = true
		clip.Channels = append(clip.Channels, Channel{int(*node), what, s.Interpolation, times, values})
	}
	return nil
}

// times reads a sampler's input. Two keys at one time, which exporters write for a jump, are let through.
func (r *reader) times(path string, index *whole) ([]float64, error) {
	times, err := r.values(path, index, use{kind: "SCALAR", width: 1})
	if err == nil {
		err = r.spend(path, len(times))
	}
	if err != nil {
		return nil, err
	}
	for i := 1; i < len(times); i++ {
		if times[i] < times[i-1] {
			return nil, r.errorf(path, "expected rising times, found %g s after %g s at key %d", float32(times[i]), float32(times[i-1]), i)
		}
	}
	return times, nil
}

// keys reads a sampler's output. Rotations are given unit length, and their slopes are left as they are.
func (r *reader) keys(path string, s sampler, what Path, keys int) ([][4]float64, error) {
	u, each := use{kind: "VEC3", width: 3}, 1
	if what == Rotation {
		u = use{kind: "VEC4", width: 4}
	}
	switch s.Interpolation {
	case Step, Linear:
	case Cubic:
		each = 3
	default:
		return nil, r.errorf(path+".interpolation", "expected STEP, LINEAR or CUBICSPLINE, found %q", s.Interpolation)
	}
	numbers, err := r.values(path+".output", s.Output, u)
	if err != nil {
		return nil, err
	}
	if len(numbers) != keys*each*u.width {
		return nil, r.errorf(path+".output", "expected %d values for %d %s keys, found %d", keys*each, keys, s.Interpolation, len(numbers)/u.width)
	}
	if err := r.spend(path, 4*keys*each); err != nil {
		return nil, err
	}
	values := make([][4]float64, keys*each)
	for i := range values {
		if copy(values[i][:u.width], numbers[i*u.width:]); what != Rotation || i%each != each/2 {
			continue
		}
		q := quaternion(values[i][:]).Unit()
		if q == (geom.Quat{}) {
			return nil, r.errorf(path+".output", "the rotation of key %d has length 0", i/each)
		}
		values[i] = [4]float64{q.X, q.Y, q.Z, q.W}
	}
	return values, nil
}
