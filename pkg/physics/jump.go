package physics

import (
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// JumpsName is the name under which any system may offer [Jumps]:
//
//	runtime.Offer[physics.Jumps](l, physics.JumpsName, jumps)
const JumpsName = "jumps"

// Jumps lets a system that claims poses tell physics which changes of pose are discontinuous, such
// as a looping animation's return to its start. A kinematic body that moves continuously pushes
// what is in its way. One that jumps, or whose ancestor jumps, is teleported, as by
// [runtime.Tick.Teleport].
//
// Physics calls it at load, for each kinematic body and each ancestor of one whose position or
// rotation the system claims. It returns nil if that object never jumps.
type Jumps func(object scene.Row) Take

// Take returns a number that identifies an object's current stretch of continuous motion. Physics
// calls it at tick 0 and in each of its steps, and treats any change of the number as a jump. The
// number must depend only on the scene and the state.
type Take func(v *runtime.View) int64
