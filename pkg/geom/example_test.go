package geom_test

import (
	"fmt"
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// A turntable spins at 30° a second for two seconds, carrying a point on its rim.
func Example() {
	table := geom.Pose{Position: geom.Vec3{Z: 1}, Rotation: geom.Identity()}
	for range 120 {
		table.Rotation = table.Rotation.Integrate(geom.Vec3{Z: math.Pi / 6}, 1.0/60)
	}
	fmt.Printf("%.4f\n", table.Apply(geom.Vec3{X: 2}))
	// Output: {1.0000 1.7321 1.0000}
}

func ExampleEulerDegrees() {
	fmt.Println(geom.EulerDegrees(geom.Vec3{Z: 180}))
	fmt.Println(geom.EulerDegrees(geom.Vec3{X: 90, Y: 90}))
	// Output:
	// {0 0 1 0}
	// {0.5 0.5 -0.5 0.5}
}
