// Package benchscenes generates the scenes that tests and benchmarks measure physics on. The same
// arguments give the same text on every platform.
package benchscenes

import (
	"fmt"
	"strings"

	"github.com/lsd/lsd/pkg/geom"
)

// Table is the file name under which [Manifest] expects a scene's table.
const Table = "objects.csv"

const spacing = 1.1 // metres between the centres of the bodies in a pile

// Manifest returns the manifest of any of the scenes that are a single table.
func Manifest(sleep bool) string {
	return fmt.Sprintf("members:\n- {id: scene, objects: %s}\n- {id: physics, bodies: %[1]s, params: {sleep: %v}}\n", Table, sleep)
}

type table struct {
	strings.Builder
	origin geom.Vec3
	bodies int
}

// onGround starts a table with a large static box whose top is at the origin.
func onGround(origin geom.Vec3) *table {
	t := &table{origin: origin}
	fmt.Fprintf(t, "oid,x,y,z,scale,mesh,body\nground,%g,%g,%g,\"[1000,1000,2]\",box,static\n", origin.X, origin.Y, origin.Z-1)
	return t
}

func (t *table) add(mesh string, x, y, z float64) {
	fmt.Fprintf(t, "b%06d,%g,%g,%g,1,%s,dynamic\n", t.bodies, t.origin.X+x, t.origin.Y+y, t.origin.Z+z, mesh)
	t.bodies++
}

// Pile returns a table of side × side columns of unit boxes. The standard pile has a side of 16 and
// 16 layers.
func Pile(side, layers int) string { return grid("box", side, layers, 0) }

// Spheres is like [Pile] with spheres, and with every other layer slightly offset.
func Spheres(side, layers int) string { return grid("sphere", side, layers, 0.05) }

func grid(mesh string, side, layers int, shift float64) string {
	t := onGround(geom.Vec3{})
	for layer := range layers {
		along := func(i int) float64 { return float64(spacing*float64(i-side/2)) + float64(shift*float64(layer%2)) }
		for i := range side * side {
			t.add(mesh, along(i%side), along(i/side), 0.6+float64(spacing*float64(layer)))
		}
	}
	return t.String()
}

// Pyramid returns a flat pyramid of touching unit boxes, the top one last. The standard base is 20.
func Pyramid(base int, origin geom.Vec3) string {
	t := onGround(origin)
	for layer := range base {
		for i := range base - layer {
			t.add("box", float64(float64(2*i-(base-layer-1))/2), 0, float64(layer)+0.5)
		}
	}
	return t.String()
}
