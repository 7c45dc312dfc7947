// Package systems is the registry of the systems that come with lsd.
package systems

import (
	"github.com/lsd/lsd/internal/physics"
	"github.com/lsd/lsd/internal/systems/actors"
	"github.com/lsd/lsd/internal/systems/animation"
	"github.com/lsd/lsd/internal/systems/audio"
	"github.com/lsd/lsd/internal/systems/calibration"
	"github.com/lsd/lsd/internal/systems/cameras"
	"github.com/lsd/lsd/internal/systems/checks"
	"github.com/lsd/lsd/internal/systems/kernels"
	"github.com/lsd/lsd/internal/systems/lighting"
	"github.com/lsd/lsd/internal/systems/motion"
	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/internal/systems/scenegraph"
	"github.com/lsd/lsd/internal/systems/timeline"
	"github.com/lsd/lsd/internal/systems/ui"
	"github.com/lsd/lsd/pkg/runtime"
)

// Builtin returns every version of every built-in system. Add your own with
// [runtime.Registry.With]. The names timeline, lighting and ui are reserved,
// like scene and runtime; any other built-in system can be replaced or taken out.
func Builtin() runtime.Registry {
	return runtime.Registry{}.
		WithBuiltin(1, timeline.System(), physics.System(), scenegraph.System(), actors.System(), cameras.System()).
		WithBuiltin(1, animation.System(), motion.System(), kernels.System(), lighting.System(), checks.System(), ui.System()).
		WithBuiltin(2, physics.SystemV2(), actors.SystemV2(), new(program.Host).System()).
		WithBuiltin(audio.Edition, audio.System()).
		WithBuiltin(calibration.Edition, calibration.System()).
		Reserve("timeline", "lighting", "ui")
}
