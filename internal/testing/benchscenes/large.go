package benchscenes

import (
	"fmt"
	"math"

	"github.com/lsd/lsd/pkg/geom"
)

// The standard sizes of the scenes in this file and in ragdolls.go are those of the benchmarks of Box3D, by Erin Catto.

const fullTurn = 2 * math.Pi

// OfTable returns the scene of a table such as [Pile]'s, with sleep turned off.
func OfTable(table string) Scene {
	return Scene{Ticks: 300, Files: []string{Table, table}, manifest: Manifest(false)}
}

// TallPyramid returns a flat pyramid of light boxes, the top one last. The standard base is 100.
func TallPyramid(base int) Scene {
	b := newBuilder()
	b.ground(800)
	for level := range base {
		for k := range base - level {
			b.dynamic("box", at(float64(2*k+level+1-base)/2, float64(level)+0.5, 0), row{"density": "100"})
		}
	}
	return b.finish(200, false)
}

// noSelfCollision puts a collider on a layer that does not collide with itself.
func noSelfCollision() row { return row{"layer": "2", "mask": "4294967293"} }

// Net returns side × side spheres on ball joints, which hang from a static top row. The standard side is 100.
func Net(side int) Scene {
	b := newBuilder()
	left := make([]string, side) // the column before this one
	for column := range side {
		x := float64(column)
		above := b.static("sphere", at(x, 0, 0).with(row{"scale": "0.8"}), noSelfCollision())
		for down := 1; down < side; down++ {
			y := -float64(down)
			here := b.dynamic("sphere", at(x, y, 0).with(row{"scale": "0.8"}), noSelfCollision())
			b.joints = append(b.joints, row{"joint": "ball", "a": here, "b": above, "anchor": vector(geom.Vec3{X: x, Y: y + 0.5})})
			if column > 0 {
				b.joints = append(b.joints, row{"joint": "ball", "a": here, "b": left[down], "anchor": vector(geom.Vec3{X: x - 0.5, Y: y})})
			}
			above, left[down] = here, here
		}
	}
	return b.finish(100, false)
}

// Stones returns layers of 8 × 8 hulls of 32 corners, which fall into a heap. The standard is 80 layers.
func Stones(layers int) Scene {
	b := newBuilder()
	b.ground(500)
	state := uint32(42)
	random := func() float64 {
		state = state*2147001325 + 715136305
		return float64(state%65536)/65535 - 0.5
	}
	var corners []geom.Vec3
	for len(corners) < 32 {
		p := geom.Vec3{X: random(), Y: random(), Z: random()}
		if p.Len() <= 0.5 {
			corners = append(corners, p.Scale(2/p.Len()))
		}
	}
	stone := b.hull("stone", corners)
	for i := range layers * 64 {
		b.dynamic(stone, at(float64(i%8*4-16), float64(i/64*4+2), float64(i/8%8*4-16)), nil)
	}
	return b.finish(500, true)
}

// Trees returns toppling trunks, each of 22 six-sided prisms, on a wavy terrain of 60,000 × fineness²
// triangles. The standard is 50 trunks, which is as many as fit, at a fineness of 1.
func Trees(trunks, fineness int) Scene {
	b := newBuilder()
	land := b.surface("land", 150*fineness, 200*fineness, func(i, j int) geom.Vec3 {
		x, z := float64(i)/float64(fineness), float64(j)/float64(fineness)
		return geom.Vec3{X: x - 75, Y: 0.4 * geom.Sin(fullTurn*x/10) * geom.Sin(fullTurn*z/20), Z: z - 100}
	})
	b.static(land, at(0, 0, 0), nil)

	var logs []string
	var weight, moment float64
	y := 1.0
	for k := range 22 {
		radius := float64(0.75 * geom.Pow(0.95, float64(k)))
		bottom, length := y-radius, 1.5+radius+radius
		logs = append(logs, b.hull(fmt.Sprint("log", k), prism(6, radius, bottom, bottom+length)))
		share := float64(radius * radius * length)
		weight += share
		moment += float64(share * (bottom + float64(length/2)))
		y += length
	}
	for k := range trunks {
		spin := (0.25 + float64(k)/200) * float64(k%2*2-1)
		trunk := b.dynamic("none", at(0, 1, float64(3*k-70)), row{
			"collider": "none", "velocity": vector(geom.Vec3{X: -spin * moment / weight}), "angular_velocity": vector(geom.Vec3{Z: spin}),
		})
		for _, log := range logs {
			part := b.add("p", log, at(0, 0, 0), row{"collider": "hull", "density": "1", "friction": "0.9", "rolling_resistance": "0.05"})
			b.parents = append(b.parents, row{"oid": part, "parent": trunk})
		}
	}
	return b.finish(500, true)
}

func prism(sides int, radius, bottom, top float64) (corners []geom.Vec3) {
	for k := range sides {
		sin, cos := geom.Sincos(float64(k) * (fullTurn / float64(sides)))
		corners = append(corners, geom.Vec3{X: radius * cos, Y: bottom, Z: radius * sin}, geom.Vec3{X: radius * cos, Y: top, Z: radius * sin})
	}
	return corners
}

// Chain returns a chain of hinges with limits, which starts level and falls. Each has a bounded motor, and
// they turn either way, so motors saturate and limits are reached all along it.
func Chain(links int) Scene {
	b := newBuilder()
	previous := ""
	for i := range links {
		x := float64(0.2 * float64(i))
		link := b.dynamic("box", at(x+0.1, 0, 0).with(row{"scale": "[0.2,0.05,0.05]"}), noSelfCollision().with(row{"mass": "1"}))
		b.joints = append(b.joints, row{
			"joint": "hinge", "a": link, "b": previous, "anchor": vector(geom.Vec3{X: x}), "axis": "[0,0,1]",
			"min": "-0.3", "max": "0.3", "motor": "speed", "target": fmt.Sprint(1 - i*i/7%2*2), "max_force": "20",
		})
		previous = link
	}
	return b.finish(60, false)
}
