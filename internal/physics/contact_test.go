package physics_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/systems"
)

// play loads a table whose bodies never sleep. Parts of the position and the velocity that it lacks are zero.
func play(t *testing.T, table string) *testscene.World {
	t.Helper()
	header, rows, _ := strings.Cut(table, "\n")
	for _, part := range []string{"y", "z", "vx", "vy", "vz"} {
		if !slices.Contains(strings.Split(header, ","), part) {
			header, rows = header+","+part, strings.ReplaceAll(rows, "\n", ",0\n")
		}
	}
	table = header + "\n" + rows
	return testscene.Build(t, systems.Builtin(), benchscenes.Manifest(false), benchscenes.Table, table).Load(t, 1)
}

func velocityOf(w *testscene.World, oid string) geom.Vec3 {
	return testscene.Field[geom.Vec3](w, "physics", "velocity")[w.Row(oid)]
}

func TestNothingSnagsOnTheSeamsOfATiledFloor(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, shape := range []string{"box,1", "sphere,1", `capsule,"[0.5,0.5,1]"`, "cylinder,1"} {
			for _, speed := range []float64{0.3, 2, 7, 25} {
				table := fmt.Sprintf("oid,x,z,mesh,scale,body,vx,friction,lock_rotation\npuck,0.3,0.5,%s,dynamic,%g,0,true\n", shape, speed)
				for i := range 60 {
					table += fmt.Sprintf("tile%d,%d,-0.5,box,\"[2,4,1]\",static,0,0,\n", i, 2*i)
				}
				w := play(t, table)
				for tick := range int64(240) {
					if v := velocityOf(w.To(tick), "puck"); math.Abs(v.X-speed) > 0.01*speed || math.Abs(v.Z) > 0.1 {
						t.Errorf("a %s at %g m/s has the velocity %v at tick %d", shape, speed, v, tick)
						break
					}
				}
			}
		}
	})
}

func TestANearMissChangesNothing(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, shape := range []string{"sphere", "box", "cylinder"} {
			for _, post := range []string{"box,", "sphere,", "box,mesh"} {
				for start := -9.0; start < -7; start += 0.13 {
					w := play(t, fmt.Sprintf("oid,x,y,scale,mesh,collider,body,vx,gravity_scale\nshot,%g,0.63,0.2,%s,,dynamic,120,0\npost,0,0,1,%s,static,0,\n", start, shape, post))
					if v := velocityOf(w.To(10), "shot"); v != (geom.Vec3{X: 120}) {
						t.Fatalf("a %s from %g passed a %s with the velocity %v", shape, start, post, v)
					}
				}
			}
		}
	})
}

// Balls of equal mass part at right angles, the struck one along the line of centres as they touch.
func TestAFastGlancingHitHasTheRightAngle(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for start := -3.0; start < -2.5; start += 0.07 {
			w := play(t, fmt.Sprintf("oid,x,y,scale,mesh,body,vx,gravity_scale,friction,restitution\ncue,%g,0,0.06,sphere,dynamic,30,0,0,1\nred,0,0.03,0.06,sphere,dynamic,0,0,0,1\n", start))
			want := geom.Vec3{X: math.Cos(math.Pi / 6), Y: 0.5}.Scale(30 * math.Cos(math.Pi/6))
			if got := velocityOf(w.To(12), "red"); got.Sub(want).Len() > 0.6 {
				t.Errorf("from %g: got %v, want %v", start, got, want)
			}
		}
	})
}

func TestABodyStruckInTheTickStaysBeforeAThinWall(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, wall := range []string{"box", "mesh"} {
			w := play(t, `oid,x,y,scale,mesh,collider,body,vx,gravity_scale,restitution,mass
hammer,-1,0,0.1,sphere,,dynamic,200,0,1,10
pea,0,0,0.05,sphere,,dynamic,0,0,0,0.01
wall,0.6,0,"[0.01,50,50]",box,`+wall+",static,0,,,\n")
			for tick := range int64(30) {
				if w.To(tick); w.Position("pea").X > 0.6 || w.Position("hammer").X > 0.6 {
					t.Fatalf("through the %s at tick %d: %v, %v", wall, tick, w.Position("pea"), w.Position("hammer"))
				}
			}
		}
	})
}

func TestATrayCarriesMoreBodiesThanThereAreColours(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		var table strings.Builder
		table.WriteString("oid,x,y,z,scale,body\ntray,4.5,4.5,0.25,\"[10,10,0.5]\",dynamic\n")
		for i := range 100 {
			fmt.Fprintf(&table, "leg%d,%d,%d,-0.25,0.5,static\nload%[1]d,%[2]d,%[3]d,0.75,0.5,dynamic\n", i, i%10, i/10)
		}
		w := play(t, table.String()).To(120)
		for i := range 100 {
			if p := w.Position(fmt.Sprint("load", i)); p.Sub(geom.Vec3{X: float64(i % 10), Y: float64(i / 10), Z: 0.75}).Len() > 0.002 {
				t.Fatalf("load %d is at %v", i, p)
			}
		}
	})
}

func TestTheColumnsOfThePileStayUpright(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		w := play(t, benchscenes.Pile(1, 16)).To(3600)
		if top := w.Position("b000015"); math.Hypot(top.X, top.Y) > 0.05 || top.Z < 15.45 {
			t.Errorf("the top box is at %v", top)
		}
	})
}

// Friction acts through the point of contact, so the angular momentum about it
// is kept, and a ball that lands with no spin rolls on at 5/7 of its level speed.
func TestABallThatLandsFastRollsOnAtFiveSevenths(t *testing.T) {
	testscene.EachEdition(t, func(t *testing.T) {
		for _, floor := range []string{"plane,0,", "box,-0.5,", "plane,0,mesh"} {
			for height := 2.0; height < 2.6; height += 0.11 {
				w := play(t, fmt.Sprintf("oid,x,mesh,z,collider,scale,body,vx,vz\nball,0,sphere,%g,,0.2,dynamic,7,-40\nfloor,0,%s,\"[99,99,1]\",static,0,0\n", height, floor))
				if v := velocityOf(w.To(20), "ball"); math.Abs(v.X-5) > 0.03 {
					t.Errorf("on a %s from %g m: the velocity is %v", floor, height, v)
				}
			}
		}
	})
}
