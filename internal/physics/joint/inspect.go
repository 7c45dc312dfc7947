package joint

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Mount is where one end of a joint is fixed.
type Mount struct {
	Object scene.Row // of the body; scene.NoRow for the world
	Frame  geom.Pose // the anchor and the joint's axes, in that object's frame; z is the joint's axis
}

// State is a joint as a frame has it. A number that the frame lacks is NaN.
type State struct {
	*Row // as authored
	Reading
	ExtraReading
	Target  float64
	Enabled float64 // 1 or 0
	Mounts  [2]Mount
	Present bool // both ends are alive, and its member is inside its window
}

// Inspect returns the state of each joint in a frame, in the order of [Names]. centreOf gives a
// body's centre of mass in its own frame.
func (s *Set) Inspect(f *state.Frame, centreOf func(body int) geom.Vec3) []State {
	readings, memory := rowsOf[Reading](f, Field), rowsOf[persistentState](f, "joint_memory")
	extras, enabled := rowsOf[ExtraReading](f, ExtraField), rowsOf[bool](f, EnabledField)
	moved := map[int64]attachment{}
	for _, to := range rowsOf[attachment](f, "moved_joints") {
		if s.isBody(f, to.A) && (to.B == scene.NoRow || s.isBody(f, to.B)) {
			moved[to.Joint] = to
		}
	}
	mount := func(object scene.Row, anchor geom.Vec3, axes geom.Quat, ground geom.Vec3) Mount {
		if object == scene.NoRow {
			return Mount{object, geom.Pose{Position: ground.Add(anchor), Rotation: axes}}
		}
		body, _ := s.bodies.Index(object)
		return Mount{s.bodies.Object(body), geom.Pose{Position: centreOf(body).Add(anchor), Rotation: axes}}
	}

	nan, alive := math.NaN(), f.Alive()
	states := make([]State, len(s.joints))
	for i, j := range s.joints {
		at, isMoved := moved[int64(i)]
		if !isMoved {
			at = j.attachment()
		}
		now := State{Row: &j.Row, Reading: Reading{nan, nan, nan}, ExtraReading: ExtraReading{nan, nan}, Target: nan, Enabled: nan}
		now.Mounts = [2]Mount{mount(at.A, at.AnchorA, at.AxesA, at.Ground), mount(at.B, at.AnchorB, at.AxesB, at.Ground)}
		now.Present = alive[at.A] && (at.B == scene.NoRow || alive[at.B]) && j.member.Window.Ticks(f.Bundle.Rate).Contains(f.Play())
		if i < len(readings) && i < len(memory) {
			now.Reading, now.Target = readings[i], memory[i].Target
		} else if i < len(readings) {
			now.Reading = readings[i]
		}
		if i < len(extras) && i < len(enabled) {
			now.ExtraReading, now.Enabled = extras[i], 0
			if enabled[i] {
				now.Enabled = 1
			}
		}
		states[i] = now
	}
	return states
}

// isBody checks a row that comes from a frame, which a forged trace may have supplied.
func (s *Set) isBody(f *state.Frame, object scene.Row) bool {
	if object < 0 || int(object) >= f.Bundle.Len() {
		return false
	}
	_, found := s.bodies.Index(object)
	return found
}

// rowsOf returns a table of physics, or nil if the frame lacks it.
func rowsOf[T any](f *state.Frame, field string) []T {
	rows, _ := state.Read[T](f, physics.System, field)
	return rows
}
