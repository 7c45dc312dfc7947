package systems_test

import (
	"fmt"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

func ExampleBuiltin() {
	wind := runtime.System{Name: "wind", Version: 1, Load: func(*runtime.Loader) error { return nil }}
	registry := systems.Builtin().With(wind)

	_, hasPhysics := registry.Find("physics", 1)
	fmt.Println(hasPhysics, registry.Versions("wind"), registry.Err())
	// Output: true [1] <nil>
}
