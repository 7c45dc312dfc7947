package physics

import (
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// JumpsName is the name under which any system may offer [Jumps]:
//
//	runtime.Offer[physics.Jumps](l, physics.JumpsName, jumps)
const JumpsName = "jumps"

// Jumps is how a system that claims poses tells a jump from a move. A kinematic
// body that moves pushes what is in its way. One that jumps, or whose ancestor
// does, is at once somewhere else, as after [runtime.Tick.Teleport].
//
// Physics calls it at load, for each such body and ancestor whose position or
// rotation the system claims. The result is nil if that object never jumps.
type Jumps func(object scene.Row) Take

// Take numbers the unbroken stretch of motion that an object is in. Physics asks
// at tick 0 and in each of its steps, and takes any change for a jump. The number
// must follow from the scene and the state.
type Take func(v *runtime.View) int64
