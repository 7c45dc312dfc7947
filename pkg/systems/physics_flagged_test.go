package systems_test

import (
	"fmt"
	"testing"

	"github.com/lsd/lsd/pkg/runtime"
)

// fairground has every kind of contact that the solver treats apart: fast turns, impacts, belts,
// turning floors, seams, heavy loads and a tall column. With a crowd, it is solved in island groups.
func fairground(d *draws, crowd int) *physicsScene {
	l := new(physicsScene).v2().file("grid.obj", gridOBJ(4, 1)).
		add("oid: west, body: static, position: [-100, 0, -0.5], scale: [200, 400, 1]").
		add("oid: east, body: static, position: [100, 0, -0.5], scale: [200, 400, 1], surface_velocity: [-1, 0.5, 0]").
		add("oid: ramp, body: static, mesh: grid.obj, position: [0, 3, 0.4], rotation_deg: [10, 0, 0]").
		add("oid: table, body: kinematic, mesh: cylinder, scale: [3, 3, 0.1], position: [-2, -2, 0.05], angular_velocity: [0, 0, 2]").
		add("oid: bat, body: kinematic, scale: [2, 0.05, 0.3], position: [1, 0, 0.2], angular_velocity: [0, 0, 25]").
		add("oid: gate, body: static, sensor: true, scale: [0.05, 9, 9]").
		dynamic("light", "position: [-9, 0, 0.25], scale: 0.5, mass: 1").dynamic("heavy", "position: [-9, 0, 1.4], mass: 200")
	for i := range 16 {
		l.dynamic(fmt.Sprint("column", i), "scale: 0.1, position: [-12, 0, %v]", 0.05+0.1*float64(i))
	}
	for i := range 24 {
		shape := d.solid(d.scale(0.02, 0.5), d.scale(0.1, 1)).String()
		if i%3 == 0 {
			shape = "mesh: sphere, scale: 0.4"
		}
		l.dynamic(fmt.Sprint("it", i), "%s, position: %v, rotation: %v, velocity: %v, angular_velocity: %v, restitution: %s", shape,
			xyz(float64(i%4)*1.3-2.5, float64(i/4)*1.3-3, 1.5), d.rotation(), d.direction().Scale(4), d.direction().Scale(d.scale(1, 60)), d.pick("0", "0.9"))
	}
	for i := range crowd {
		l.dynamic(fmt.Sprint("crowd", i), "position: [%v, %v, 0.5]", -40-2*(i%25), 2*(i/25))
	}
	return l
}

func TestPhysicsFlaggedContactsRestore(t *testing.T) {
	trials(t, 2, func(t *testing.T, d *draws) {
		s := fairground(d, 0).dynamic("rod", "scale: [2, 0.03, 0.03], position: [0, -1.5, 0.3], angular_velocity: [0, 0, 40]").joint("joint: hinge, a: rod").build(t)
		captures, used := s.Load(t, 1).Captures(125), s.Load(t, 2)
		for i := range 120 {
			tick := i * 53 % 120
			if err := used.Restore(captures[tick]); err != nil {
				t.Fatal(err)
			}
			used.To(int64(tick + 2)).ExpectState(captures[tick+2])
		}
	})
}

func TestPhysicsFlaggedContactsAreTheSameOnAnyWorkers(t *testing.T) {
	trials(t, 1, func(t *testing.T, d *draws) {
		s := fairground(d, 520).build(t)
		straight := s.Load(t, 1)
		captures := straight.Captures(70)
		for _, options := range []runtime.Options{{Workers: 3}, {Workers: 1, Plain: true}, {Backwards: true}} {
			w, err := runtime.Load(t.Context(), s.Bundle, s.Registry, options)
			for tick := int64(0); tick < 70 && err == nil; tick++ {
				err = w.Step(straight.Inputs[tick])
				if err == nil && w.Hashes() != captures[tick+1].Hashes {
					err = fmt.Errorf("tick %d differs", tick+1)
				}
			}
			if err == nil {
				err = w.Close()
			}
			if err != nil {
				t.Fatalf("%+v: %v", options, err)
			}
		}
	})
}

func TestPhysicsFlaggedContactsAreTheSameInACrowd(t *testing.T) {
	play := func(crowd int) (positions string) {
		w := fairground(newDraws(7), crowd).load(t).To(90)
		for i := range 24 {
			positions += fmt.Sprintln(w.Position(fmt.Sprint("it", i)))
		}
		return positions
	}
	if alone, inCrowd := play(0), play(520); alone != inCrowd {
		t.Errorf("alone the bodies are at\n%s\nand in a crowd at\n%s", alone, inCrowd)
	}
}

func TestPhysicsFlaggedContactsAllocateNothing(t *testing.T) {
	fairground(newDraws(1), 0).load(t).To(400).ExpectNoAllocations()
}
