package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
)

// ledge returns a scene with a static unit box, or the like, whose face x = 0 ends at z = 0.
func ledge(l *physicsScene, d *draws, frame geom.Quat) *physicsScene {
	return l.file("cube.obj", cubeOBJ).add("oid: ledge, body: static, friction: 0, %s, position: %v, rotation: %v",
		d.pick("mesh: box", "collider: mesh", "collider: hull"), frame.Rotate(xyz(-0.5, 0, -0.5)), frame)
}

func TestPhysicsAFallPastALedgeChangesNothing(t *testing.T) {
	trials(t, 100, func(t *testing.T, d *draws) {
		size, frame := d.scale(0.04, 1), d.heading()
		mesh, rotation := d.pick("sphere", "capsule", "cylinder", "box"), frame
		if mesh != "box" {
			rotation = frame.Mul(d.heading())
		}
		scale := xyz(size, size, size)
		if mesh == "capsule" {
			scale.Z *= 2
		}
		l := ledge(awakeV2(), d, frame).dynamic("it", "mesh: %s, scale: %v, position: %v, rotation: %v, velocity: [0, 0, %v], restitution: %s",
			mesh, scale, frame.Rotate(xyz(size/2+d.scale(0.001, 0.05), 0, size+d.scale(0.02, 2))), rotation, 0.1-d.scale(0.1, 60), d.pick("0", "0.8"))
		w := l.load(t)
		want := velocityOf(w, "it").Add(xyz(0, 0, -gravity))
		within(t, l, "the change of velocity", velocityOf(w.To(60), "it").Sub(want).Len(), 0, 1e-6)
	})
}

// A ball that clips an edge is reflected in the plane that touches it there.
func TestPhysicsAThinHitOnAnEdge(t *testing.T) {
	trials(t, 60, func(t *testing.T, d *draws) {
		radius, speed, cut, frame := d.scale(0.03, 0.4), d.scale(5, 100), d.Between(0.2, 1.35), d.rotation()
		e, normal := float64(d.IntN(2)), xyz(math.Sin(cut), 0, math.Cos(cut))
		l := ledge(awakeV2("gravity: 0"), d, frame).dynamic("it", "mesh: sphere, scale: %v, position: %v, velocity: %v, restitution: %v",
			2*radius, frame.Rotate(xyz(radius*normal.X, 0, radius+d.Between(0.1, 1))), frame.Rotate(xyz(0, 0, -speed)), e)
		change := frame.Rotate(normal.Scale((1 + e) * speed * normal.Z))
		got := velocityOf(l.load(t).To(30), "it").Sub(frame.Rotate(xyz(0, 0, -speed)))
		within(t, l, "the error of the impulse", got.Sub(change).Len()/change.Len(), 0, 0.03)
	})
}

// The struck ball leaves along the line of centres.
func TestPhysicsAThinCut(t *testing.T) {
	trials(t, 60, func(t *testing.T, d *draws) {
		radius, other, speed, cut, frame := d.scale(0.02, 0.5), d.scale(0.02, 0.5), d.scale(2, 100), d.Between(0, 1.48), d.rotation()
		line, mass, e := frame.Rotate(xyz(math.Cos(cut), math.Sin(cut), 0)), d.scale(0.2, 5), d.Between(0.3, 1)
		l := awakeV2("gravity: 0").dynamic("cue", "mesh: sphere, scale: %v, mass: 1, position: %v, velocity: %v, friction: 0, restitution: %v",
			2*radius, line.Scale(-radius-other).Add(frame.Rotate(xyz(-d.Between(0.1, 0.5), 0, 0))), frame.Rotate(xyz(speed, 0, 0)), e).
			dynamic("red", "mesh: %s, scale: %v, mass: %v, rotation: %v", "sphere", 2*other, mass, frame)
		want := line.Scale((1 + e) * speed * math.Cos(cut) / (1 + mass))
		within(t, l, "the error of the velocity", velocityOf(l.load(t).To(30), "red").Sub(want).Len()/want.Len(), 0, 0.01)
	})
}

// The ball leaves at (1 + e)·ω·r, where r is measured along the bat.
func TestPhysicsAFastBatHitsABall(t *testing.T) {
	trials(t, 60, func(t *testing.T, d *draws) {
		length, width, radius, spin, frame := d.scale(0.3, 3), d.scale(0.01, 0.06), d.scale(0.015, 0.05), d.scale(4, 170), d.rotation()
		along, angle, e := d.Between(0.75, 0.95)*length, d.Between(0.4, 2.5), d.Between(0.7, 1)
		l := awakeV2("gravity: 0").add("oid: bat, body: %s, scale: %v, rotation: %v, angular_velocity: %v, friction: 0",
			d.pick("kinematic", "kinematic, collider: mesh", "dynamic, mass: 1e5"), xyz(2*length, width, 0.2), frame, frame.Rotate(xyz(0, 0, spin))).
			dynamic("ball", "mesh: sphere, scale: %v, mass: 0.1, position: %v, restitution: %v",
				2*radius, frame.Mul(geom.AxisAngle(xyz(0, 0, 1), angle)).Rotate(xyz(along, width/2+radius, 0)), e)
		got := velocityOf(l.load(t).To(int64(60*(angle+1)/spin)+1), "ball")
		want := frame.Mul(geom.AxisAngle(xyz(0, 0, 1), angle)).Rotate(xyz(0, (1+e)*spin*along, 0))
		within(t, l, "the error of the velocity", got.Sub(want).Len()/want.Len(), 0, 0.05)
	})
}

func TestPhysicsAFastBatMissesWhatIsOutOfReach(t *testing.T) {
	trials(t, 30, func(t *testing.T, d *draws) {
		length, radius, frame := d.scale(0.3, 3), d.scale(0.015, 0.2), d.rotation()
		l := awakeV2("gravity: 0").add("oid: bat, body: %s, scale: %v, rotation: %v, angular_velocity: %v",
			d.pick("kinematic", "dynamic"), xyz(2*length, 0.04, 0.02), frame, frame.Rotate(xyz(0, 0, d.scale(4, 170)))).
			dynamic("ball", "mesh: sphere, scale: %v, position: %v", 2*radius, frame.Mul(d.heading()).Rotate(xyz(length+radius+d.scale(0.003, 0.05), 0, 0)))
		within(t, l, "the ball's speed", velocityOf(l.load(t).To(60), "ball").Len(), 0, 1e-6)
	})
}

func TestPhysicsASpinningRodDoesNotPassThroughAPost(t *testing.T) {
	trials(t, 40, func(t *testing.T, d *draws) {
		length, angle := d.scale(0.5, 3), d.Between(0.5, 2.5)
		l := awakeV2("gravity: 0").add("oid: post, body: static, %s, scale: [0.03, 0.03, 1], position: %v",
			d.pick("mesh: box", "mesh: cylinder", "collider: mesh"), xyz(math.Cos(angle), math.Sin(angle), 0).Scale(d.Between(0.4, 0.9)*length)).
			dynamic("rod", "scale: %v, angular_velocity: [0, 0, %v]", xyz(2*length, d.scale(0.01, 0.05), 0.05), d.scale(10, 300)).
			joint("joint: hinge, a: rod")
		w := l.load(t)
		for tick := range int64(30) {
			within(t, l, "the angle beyond the post", max(readingsOf(w.To(tick))[0].Position-angle, 0), 0, 0)
		}
	})
}

func TestPhysicsNothingIsPushedThroughAFloor(t *testing.T) {
	trials(t, 30, func(t *testing.T, d *draws) {
		size, load := d.scale(0.03, 0.3), d.scale(0.5, 2)
		l := awakeV2().file("grid.obj", gridOBJ(4, 50)).
			add("oid: floor, body: static, %s", d.pick("mesh: grid.obj", "mesh: grid.obj", "scale: [200, 200, 0.01], position: [0, 0, -0.005]")).
			dynamic("small", "mesh: %s, scale: %v, position: [3, 1, %v], rotation: %v", d.pick("box", "sphere", "cylinder"), size, size/2, d.heading()).
			add("oid: crate, body: %s, scale: %v, position: [3.01, 1, %v]", d.pick("dynamic", "dynamic, density: 8000", "kinematic, velocity: [0, 0, -2]"), load, size+load/2+d.scale(0.05, 3))
		w := l.load(t)
		for tick := range int64(120) {
			if at := w.To(tick).Position("small"); math.Hypot(at.X, at.Y) < 99 {
				within(t, l, "the depth of the centre", min(at.Z, 0), 0, 0)
			}
		}
	})
}

func TestPhysicsASensorSeesWhatGrazesIt(t *testing.T) {
	trials(t, 60, func(t *testing.T, d *draws) {
		size, frame, overlap := d.scale(0.05, 1), d.rotation(), d.scale(0.002, 0.02)*float64(1-2*d.IntN(2))
		l := awakeV2("gravity: 0").add("oid: gate, body: static, sensor: true, %s, scale: [0.02, 2, 2], rotation: %v", d.pick("mesh: box", "collider: mesh", "collider: hull"), frame).
			dynamic("it", "mesh: %s, scale: %v, position: %v, rotation: %v, velocity: %v",
				d.pick("sphere", "box", "cylinder"), size, frame.Rotate(xyz(-d.Between(1, 2), 1+size/2-overlap, 0)), frame, frame.Rotate(xyz(d.scale(4, 300), 0, 0)))
		var want []string
		if overlap > 0 {
			want = []string{"sensor_begin gate it", "sensor_end gate it"}
		}
		if got, _ := eventsUntil(l.load(t), 60); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v, in %v", got, want, l.rows)
		}
	})
}

// As many balls leave a row as hit it, at the same speed.
func TestPhysicsAnImpactTravelsThroughARow(t *testing.T) {
	trials(t, 60, func(t *testing.T, d *draws) {
		size, speed, count, strikers, frame := d.scale(0.03, 0.5), d.scale(0.3, 20), 3+d.IntN(8), 1+d.IntN(2), d.rotation()
		mesh, gap := d.pick("sphere", "sphere", "box"), []float64{0, d.scale(1e-4, 0.1)}[d.IntN(2)]
		if mesh == "box" { // faster ones would magnify any tilt at each hit
			speed = min(speed, 20*size+0.3)
		}
		l, runUp := awakeV2("gravity: 0"), speed*d.Between(0.02, 0.1)
		for i := range count {
			x, v := float64(i)*(size+gap), 0.0
			if i < strikers {
				x, v = x-runUp, speed
			}
			l.dynamic(fmt.Sprint("b", i), "mesh: %s, scale: %v, position: %v, rotation: %v, velocity: %v, restitution: 1, friction: 0",
				mesh, size, frame.Rotate(xyz(x, 0, 0)), frame, frame.Rotate(xyz(v, 0, 0)))
		}
		w := l.load(t).To(30 + int64(60*gap*float64(count)/speed))
		for i := range count {
			var want geom.Vec3
			if i >= count-strikers {
				want = frame.Rotate(xyz(speed, 0, 0))
			}
			within(t, l, fmt.Sprint("the error of body ", i), velocityOf(w, fmt.Sprint("b", i)).Sub(want).Len(), 0, 0.01*speed)
		}
	})
}

func TestPhysicsACradleOnStringsSwingsOn(t *testing.T) {
	const count, size, length, angle = 5, 0.1, 0.6, 0.6
	l := awakeV2()
	for i := range count {
		pivot, hang := xyz(float64(i)*(size+0.0005), 0, 0), xyz(0, 0, -length)
		if i == 0 {
			hang = xyz(-math.Sin(angle), 0, -math.Cos(angle)).Scale(length)
		}
		l.dynamic(fmt.Sprint("b", i), "mesh: sphere, scale: %v, position: %v, restitution: 1, friction: 0", size, pivot.Add(hang)).
			joint("joint: distance, a: b%d, anchor: [%v, 0, 0]", i, pivot.X)
	}
	w, height := l.load(t), length*(1-math.Cos(angle))
	var first, middle, last float64 // the greatest heights in the fourth second
	for tick := int64(180); tick < 280; tick++ {
		w.To(tick)
		first, middle, last = max(first, w.Position("b0").Z+length), max(middle, w.Position("b2").Z+length), max(last, w.Position("b4").Z+length)
	}
	within(t, l, "the first ball's height", first, height, 0.05*height)
	within(t, l, "the last ball's height", last, height, 0.05*height)
	within(t, l, "the middle ball's height", middle, 0, 0.01*height)
}

// A ball that hits two that touch goes back at a fifth of its speed, and they leave at 2√3/5 of it.
func TestPhysicsASymmetricImpactStaysSymmetric(t *testing.T) {
	const ball = "mesh: sphere, scale: 0.1, friction: 0, restitution: 1, position: "
	l := awakeV2("gravity: 0").dynamic("cue", ball+"[-1, 0, 0], velocity: [5, 0, 0]").dynamic("left", ball+"[0, 0.05, 0]").dynamic("right", ball+"[0, -0.05, 0]")
	w := l.load(t).To(30)
	nearPoint(t, "the cue ball", velocityOf(w, "cue"), xyz(-1, 0, 0), 0.01)
	nearPoint(t, "the left ball", velocityOf(w, "left"), xyz(3, math.Sqrt(3), 0), 0.01)
}

func TestPhysicsABallBouncesOffAPlateAsOffTheFloor(t *testing.T) {
	l := awakeV2().add("oid: floor, body: static, mesh: plane").dynamic("plate", "scale: [1, 1, 0.1], position: [0, 0, 0.05], mass: 1").
		dynamic("ball", "mesh: sphere, scale: 0.2, position: [0, 0, 2.2], mass: 2, restitution: 0.8")
	w, peak := l.load(t), 0.0
	for tick := int64(45); tick < 90; tick++ {
		peak = max(peak, w.To(tick).Position("ball").Z-0.2)
	}
	within(t, l, "the height", peak, 0.64*2, 0.02)
}

func TestPhysicsATumblingBounceKeepsItsEnergy(t *testing.T) {
	trials(t, 20, func(t *testing.T, d *draws) {
		body := d.solid(d.scale(0.1, 1), d.scale(0.2, 1.5))
		l := awakeV2().add("oid: floor, body: static, mesh: plane, friction: 0").
			dynamic("it", "%v, position: [0, 0, 3], rotation: %v, angular_velocity: %v, restitution: 1", body, d.rotation(), d.vector(5))
		w := l.load(t)
		start := energyOf(w, "it", body.moments)
		within(t, l, "the share of the energy after 10 s", energyOf(w.To(600), "it", body.moments)/start, 0.985, 0.025)
	})
}

// Two thin bodies that spin into each other keep their angular momentum, and gain no energy.
func TestPhysicsSpinningRodsCollide(t *testing.T) {
	trials(t, 30, func(t *testing.T, d *draws) {
		rods := []solid{d.solid(d.scale(0.02, 0.2), d.scale(1, 2)), d.solid(d.scale(0.02, 0.2), d.scale(1, 2))}
		l, e := awakeV2("gravity: 0"), d.pick("0", "0.5", "1")
		for i, rod := range rods {
			side := float64(2*i - 1)
			l.dynamic(fmt.Sprint("rod", i), "%v, mass: 1, position: %v, rotation: %v, velocity: [%v, 0, 0], angular_velocity: %v, restitution: %s",
				rod, xyz(1.1*side, 0, 0).Add(d.vector(0.05)), d.rotation(), -side*d.scale(2, 10), d.direction().Scale(d.scale(2, 60)), e)
		}
		w := l.load(t)
		totals := func() (energy, size float64, momentum geom.Vec3) {
			for i, rod := range rods {
				oid := fmt.Sprint("rod", i)
				own, v := rod.momentum(w, oid), velocityOf(w, oid)
				energy, size = energy+(v.LenSq()+own.Dot(spinOf(w, oid)))/2, size+own.Len()+v.Len()*rod.size.Z/2
				momentum = momentum.Add(own).Add(w.Position(oid).Cross(v))
			}
			return energy, size, momentum
		}
		energy, size, momentum := totals()
		w.To(60)
		energyAfter, _, momentumAfter := totals()
		within(t, l, "the gain of energy", max(energyAfter/energy-1, 0), 0, 0.005)
		within(t, l, "the change of angular momentum", momentumAfter.Sub(momentum).Len()/size, 0, 0.05)
	})
}
