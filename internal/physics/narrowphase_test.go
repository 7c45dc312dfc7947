package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/benchscenes"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/systems"
)

// terrain is a square mesh of waves, 16 m wide and centred on the origin.
type terrain struct{ cell, amplitude float64 }

func (g terrain) height(x, y float64) float64 { return g.amplitude * math.Sin(x) * math.Cos(0.7*y) }

// slack bounds how far the triangles lie from the waves.
func (g terrain) slack() float64 { return g.amplitude * g.cell * g.cell * 0.37 }

func (g terrain) obj() string {
	var text strings.Builder
	n := int(16 / g.cell)
	for i := range (n + 1) * (n + 1) {
		x, y := float64(i%(n+1))*g.cell-8, float64(i/(n+1))*g.cell-8
		fmt.Fprintf(&text, "v %g %g %.9f\n", x, y, g.height(x, y))
	}
	for i := range n * n {
		first := 1 + i + i/n
		fmt.Fprintf(&text, "f %d %d %d %d\n", first, first+1, first+n+2, first+n+1)
	}
	return text.String()
}

// scene puts the rows of a table on the terrain. The table must start with the columns oid, mesh and body.
func (g terrain) scene(t *testing.T, registry runtime.Registry, table string) testscene.Scene {
	t.Helper()
	const manifest = `edition: 2
members: [{id: ground, objects: &ground [{oid: floor, mesh: floor.obj, body: static}]}, {id: still, bodies: *ground},
  {id: scene, objects: o.csv}, {id: physics, bodies: o.csv}, {id: parts, parents: o.csv}]`
	return testscene.Build(t, registry, manifest, "o.csv", table, "floor.obj", g.obj())
}

// litter returns boxes, hulls, capsules and compounds, which drop on a terrain and on each other.
func litter(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 2))
	table := "oid,mesh,body,collider,parent,position,scale,rotation_deg,angular_damping\n"
	for i := range 24 {
		mesh := []string{"box", "cylinder", "box", "capsule"}[i%4] // the cylinder is out of round, and so a hull
		scale := fmt.Sprintf("[%g,%g,%g]", 0.4+r.Float64(), 0.4+r.Float64(), 0.3+r.Float64()/2)
		if mesh == "capsule" {
			scale = "[0.4,0.4,1.2]"
		}
		table += fmt.Sprintf("b%02d,%s,dynamic,,,\"[%g,%g,%d]\",%q,\"[%g,%g,0]\",3\n",
			i, mesh, float64(i%4*3-5)+r.Float64(), float64(i/4%3*3-4)+r.Float64(), 1+i/12*2, scale, 60*r.Float64(), 60*r.Float64())
		for part := range i % 3 {
			table += fmt.Sprintf("b%02d_%d,box,,box,b%02[1]d,\"[%[3]g,0,0]\",0.4,\"[0,0,30]\",\n", i, part, 1.2*float64(part)-0.6)
		}
	}
	return table
}

func TestEveryTickOnATerrainRestores(t *testing.T) {
	for seed, g := range []terrain{{1, 0.3}, {0.25, 0.2}, {1, 0.9}} {
		s := g.scene(t, systems.Builtin().With(meddler(uint64(seed))), litter(uint64(seed)))
		captures, other, recycled := s.Load(t, 1).Captures(250), s.Load(t, 2), 0
		// One world takes every capture, out of order, so its triangle caches are never those of the straight run.
		for _, tick := range rand.New(rand.NewPCG(1, 1)).Perm(len(captures) - 2) {
			if err := other.Restore(captures[tick]); err != nil {
				t.Fatal(err)
			}
			other.To(int64(tick + 2)).ExpectState(captures[tick+2])
			recycled += captures[tick].Column("physics", "manifolds").Len()
		}
		if recycled < 1000 {
			t.Errorf("%v tests too little: it cached %d manifolds", g, recycled)
		}
		plain, err := runtime.Load(t.Context(), s.Bundle, s.Registry, runtime.Options{Workers: 3, Plain: true})
		for tick := 1; tick < len(captures) && err == nil; tick++ {
			err = plain.Step(state.Input{})
			if plain.Hashes() != captures[tick].Hashes {
				t.Fatalf("%v: plain code differs at tick %d", g, tick)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestBoxesComeToRestOnATerrainAndNotInIt(t *testing.T) {
	for seed, g := range []terrain{{0.5, 0.15}, {0.25, 0.3}, {0.125, 0.3}} {
		r := rand.New(rand.NewPCG(uint64(seed), 3))
		table, sizes := "oid,mesh,body,parent,position,scale,rotation_deg,velocity\n", make([]geom.Vec3, 9)
		for i := range sizes {
			s := geom.Vec3{X: 0.3 + 2*r.Float64(), Y: 0.3 + r.Float64(), Z: 0.1 + r.Float64()/2}
			sizes[i] = s
			table += fmt.Sprintf("b%d,box,dynamic,,\"[%d,%d,2]\",\"[%g,%g,%g]\",\"[%g,%g,%g]\",\"[0,0,%g]\"\n",
				i, i%3*4-4, i/3*4-4, s.X, s.Y, s.Z, 40*r.Float64(), 40*r.Float64(), 180*r.Float64(), -15*r.Float64())
		}
		w := g.scene(t, systems.Builtin(), table).Load(t, 1).To(400)
		for i, size := range sizes {
			oid, gap := fmt.Sprint("b", i), math.Inf(1)
			const samples = 21 // along each side of the box
			for k := range samples * samples * samples {
				local := geom.Vec3{X: float64(k%samples - 10), Y: float64(k/samples%samples - 10), Z: float64(k/samples/samples - 10)}.Mul(size).Scale(0.05)
				p := w.Position(oid).Add(w.Rotation(oid).Rotate(local))
				gap = min(gap, p.Z-g.height(p.X, p.Y))
			}
			if math.Abs(gap) > g.slack()+0.003 || velocityOf(w, oid) != (geom.Vec3{}) {
				t.Errorf("%v: %s has a gap of %v and the velocity %v", g, oid, gap, velocityOf(w, oid))
			}
		}
	}
}

// Without friction, only an edge that catches can take a sliding body's energy.
func TestNothingCatchesOnATerrainsInnerEdges(t *testing.T) {
	for _, g := range []terrain{{1, 0}, {0.25, 0}, {0.25, 0.01}} {
		for _, speed := range []float64{0.1, 0.5, 2, 6} {
			if g.amplitude > 0 && speed < 1 {
				continue // it could not climb the waves
			}
			for _, shape := range []string{`box,dynamic,,0.21,"[1,0.7,0.4]"`, `cylinder,dynamic,,0.21,"[1,0.7,0.4]"`} {
				table := fmt.Sprintf("oid,mesh,body,parent,z,scale,x,y,vx,vy,vz,friction\npuck,%s,-6,-1.9,%g,%g,0,0\n", shape, 0.96*speed, 0.28*speed)
				w := g.scene(t, systems.Builtin(), table).Load(t, 1)
				for tick := range int64(min(300, 60*11/speed)) {
					v, climbed := velocityOf(w.To(tick), "puck"), w.Position("puck").Z-0.2
					if energy := v.X*v.X + v.Y*v.Y + 2*9.81*climbed*min(100*g.amplitude, 1); math.Abs(energy-speed*speed) > 0.02*speed*speed+30*g.amplitude {
						t.Errorf("%v: a %s at %v m/s has the velocity %v at tick %d", g, shape, speed, v, tick)
						break
					}
				}
			}
		}
	}
}

// At 6 cm/s a box recycles its manifolds for ten ticks at a time.
func TestACreepingBoxTipsAtALedgeAndStopsAtAWall(t *testing.T) {
	const columns = "oid,x,z,mesh,collider,body,vx,friction\n"
	testscene.EachEdition(t, func(t *testing.T) {
		for _, collider := range []string{"box", "hull", "mesh"} {
			floor := "floor,0,-0.5,box," + collider + ",static,0,0\n"
			w := play(t, columns+floor+"box,0.3,0.5,box,,dynamic,0.06,0\n")
			for w.Position("box").Z > 0.498 && w.Tick() < 400 {
				w.To(w.Tick() + 1)
			}
			// Its centre passes the edge at 0.5 m, and it takes half a second more to dip by 2 mm.
			if x := w.Position("box").X; x < 0.5 || x > 0.55 {
				t.Errorf("on a %s, the box tipped at %v", collider, x)
			}

			w = play(t, columns+floor+"box,0,0.5,box,,dynamic,0.06,0\nwall,1.1,0.5,box,"+collider+",static,0,0\n")
			for tick := range int64(150) {
				if x := w.To(tick).Position("box").X; x > 0.101 || tick == 100 && x < 0.099 {
					t.Fatalf("before a %s, the box is at %v at tick %d", collider, x, tick)
				}
			}
		}
	})
}

func TestAStillPileDoesNotWriteItsCachedManifolds(t *testing.T) {
	onBox := benchscenes.Pile(6, 4)
	onPlane := strings.Replace(onBox, `-1,"[1000,1000,2]",box`, "0,1,plane", 1)
	if onPlane == onBox {
		t.Fatal("the pile's ground was not found")
	}
	for ground, table := range map[string]string{"box": onBox, "plane": onPlane} {
		pile := benchscenes.OfTable(table)
		w := testscene.Build(t, systems.Builtin(), pile.Manifest(2), pile.Files...).Load(t, 1).To(120)
		cached := w.Frame().Column("physics", "manifolds")
		w.Hashes()
		before := cached.Latest()
		w.To(130)
		if cached.Latest() != before || cached.Len() != 6*6*4 {
			t.Errorf("on a %s it has %d rows, and was last written at %d and then at %d", ground, cached.Len(), before, cached.Latest())
		}
	}
}

func TestAPartFarOutOnATurningBodyHitsWhatIsInItsArc(t *testing.T) {
	for _, spin := range []float64{0.5, 3, 10} {
		for _, angle := range []float64{0.31, 0.42, 0.57} {
			table := fmt.Sprintf(`oid,mesh,body,collider,parent,position,scale,angular_velocity,gravity_scale
boom,none,dynamic,none,,"[0,0,5]",1,"[0,0,%g]",0
tip,box,,box,boom,"[20,0,0]",0.3,,
tail,box,,box,boom,"[-20,0,0]",0.3,,
post,box,static,,,"[%g,%g,5]","[2,0.1,1]",,
`, spin, 20*math.Cos(angle), 20*math.Sin(angle))
			w := terrain{8, 0}.scene(t, systems.Builtin(), table).Load(t, 1)
			for tick := range int64(60 * 0.8 / spin) {
				if tip := w.To(tick).Position("tip"); tip.Y > 20*math.Sin(angle) {
					t.Fatalf("at %v rad/s the tip is at %v, beyond the post at %v rad", spin, tip, angle)
				}
			}
		}
	}
}
