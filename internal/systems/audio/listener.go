package audio

import (
	"slices"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// listener is the field that holds a camera's view. It is nil in a scene with no camera.
type listener struct{ view *runtime.RawField }

// findListener returns the camera of a name. For no name it returns the one that pictures are drawn
// through, which is main or else the first.
func findListener(l *runtime.Loader, m *scene.Member, name string) (listener, error) {
	layout, err := ecs.LayoutOf[appearance.View]()
	if err != nil {
		return listener{}, err
	}
	cameras := slices.DeleteFunc(l.Fields(), func(raw runtime.RawField) bool {
		f := raw.Info()
		return f.Owner != "cameras" || f.Extent != state.PerWorld || !layout.Matches(f.Layout)
	})
	slices.SortFunc(cameras, func(a, b runtime.RawField) int { return state.CompareFields(a.Info(), b.Info()) })
	var names []string
	for _, c := range cameras {
		names = append(names, c.Info().Info.Label)
	}
	switch {
	case name == "" && len(cameras) == 0:
		return listener{}, nil
	case name == "":
		return listener{&cameras[max(slices.Index(names, "main"), 0)]}, nil
	case slices.Contains(names, name):
		return listener{&cameras[slices.Index(names, name)]}, nil
	}
	return listener{}, fault.New(fault.Scene, "camera: the scene has no camera %q", name).At(m.Errorf("params", 0, "").Place).
		Hintf("add a member with cameras, or leave camera out").Suggest(name, names)
}

// levels returns the factors on the left and the right channel for a sound at a position.
//
// Both fall as 1/distance beyond 1 m. The farther ear also loses the sine of the angle by which the
// sound is off centre. Within 1 m that loss fades out, so a sound may pass through the listener.
func (l listener) levels(position geom.Vec3) (left, right float64) {
	if l.view == nil {
		return 1, 1
	}
	v := l.view.Floats() // the parts of an [appearance.View]
	offset := position.Sub(geom.Vec3{X: v[0], Y: v[1], Z: v[2]})
	rightward := geom.Quat{X: v[3], Y: v[4], Z: v[5], W: v[6]}.Rotate(geom.Vec3{X: 1})
	distance := max(offset.Len(), 1)
	side := geom.ClampAbs(offset.Dot(rightward)/distance, 1)
	if !(side >= -1) { // the offset has overflowed
		return 0, 0
	}
	return (1 - max(side, 0)) / distance, (1 + min(side, 0)) / distance
}
