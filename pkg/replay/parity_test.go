package replay_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/trace"
)

const swarmSize = 300 // more than two blocks

// slip is a bug that adds to one value at one tick. The value is right again at the next.
type slip struct {
	tick  int64
	field string
	row   int
	by    int
}

// swarm returns two systems whose every value is a closed form of the tick and the row, but for the
// slips. They share the field position, and have fields of every extent and of odd sizes.
func swarm(slips ...slip) []runtime.System {
	value := func(t *runtime.Tick, field string, row int) int {
		v := swarmValue(t.Tick, row)
		for _, s := range slips {
			if s.tick == t.Tick && s.field == field && s.row == row {
				v += s.by
			}
		}
		return v
	}
	objects := func(l *runtime.Loader, keep func(row int) bool) *runtime.Set[scene.Row] {
		var rows []scene.Row
		for row := range swarmSize {
			if keep(row) {
				rows = append(rows, scene.Row(row))
			}
		}
		return runtime.Select(l, rows, func(r scene.Row) scene.Row { return r })
	}
	mover := func(l *runtime.Loader, thirds int) {
		set := objects(l, func(row int) bool { return row/7%3 == thirds })
		position := runtime.Claims(set, runtime.Position())
		l.On(runtime.Step, func(t *runtime.Tick) error {
			for _, row := range set.Rows() {
				position.At(t, row).X = float64(value(t, "position", int(row)))
			}
			return nil
		})
	}
	return []runtime.System{
		system("left", 1, func(l *runtime.Loader) { mover(l, 0) }),
		system("right", 1, func(l *runtime.Loader) {
			mover(l, 1)
			all := objects(l, func(int) bool { return true })
			heat, mood := runtime.PerObject[float32](all, "heat", nil), runtime.PerObject[[3]uint8](all, "mood", nil)
			score, log := runtime.PerWorld(l, "score", int64(0)), runtime.NewTable[[20]int64](l, "log")
			ping := runtime.NewEvent[int32](l, "ping")
			l.On(runtime.Step, func(t *runtime.Tick) error {
				*score.Write(t) = int64(value(t, "score", 0))
				log.Resize(t, swarmSize)
				for row := range swarmSize {
					*heat.At(t, scene.Row(row)) = float32(value(t, "heat", row))
					mood.At(t, scene.Row(row))[0] = uint8(value(t, "mood", row))
					log.Write(t, row, row+1)[0][0] = int64(value(t, "log", row))
					if value(t, "ping", row) == swarmValue(t.Tick, row) { // a slip loses the event
						ping.Emit(t, scene.Row(row), scene.NoRow, int32(row))
					}
					if row/7%3 == 2 { // nobody claims these
						t.Teleport(scene.Row(row), geom.Pose{Position: geom.Vec3{X: float64(value(t, "position", row))}})
					}
				}
				return nil
			})
		}),
	}
}

func swarmValue(tick int64, row int) int { return (int(tick)*31 + row*17) % 200 }

func swarmProject(t *testing.T) *project {
	var table strings.Builder
	table.WriteString("oid\n")
	for row := range swarmSize {
		fmt.Fprintf(&table, "o%03d\n", row)
	}
	return newProject(t, "scene.yaml", "ticks: 24\nmembers: [{objects: objects.csv}]", "objects.csv", table.String())
}

func TestParityNamesASlipOrSaysThatSeveralRowsDiffer(t *testing.T) {
	p, random := swarmProject(t), rand.New(rand.NewPCG(14, 1))
	header := trace.Header{CheckpointEvery: 12}
	golden := p.open(p.with(swarm()...).record(header))
	for trial := range 90 {
		field := []string{"position", "position", "heat", "mood", "score", "log"}[trial%6]
		slips := []slip{{1 + random.Int64N(11) + 12*random.Int64N(2), field, random.IntN(swarmSize), 1 + random.IntN(50)}}
		if first := &slips[0]; field == "score" {
			first.row = 0
		} else if trial%5 == 0 { // a second row of the same claim, sometimes off by the same bits
			slips = append(slips, slip{first.tick, field, (first.row + 21*(1+random.IntN(13))) % 294, first.by})
			first.row %= 294
		}
		buggy, s := p.with(swarm(slips...)...), slips[0]
		found := []*replay.Divergence{buggy.expectDivergence(golden, replay.Check{}, s.tick, replay.BehaviourChanged)}
		if trial < 12 {
			found = append(found, buggy.diff(golden, p.open(buggy.record(header))).Divergence)
		}
		for _, d := range found {
			if len(slips) > 1 {
				if !slices.Equal(d.SeveralRows, []string{field}) || d.ValuesFrom != replay.FromCheckpoint || d.Differing != 0 {
					t.Fatalf("%v: got %+v", slips, d)
				}
				continue
			}
			oid := map[string]string{"score": "", "log": fmt.Sprint("#", s.row)}
			want, named := oid[field]
			if !named {
				want = fmt.Sprintf("o%03d", s.row)
			}
			writer := "right"
			if field == "position" && s.row/7%3 == 0 {
				writer = "left"
			}
			if d.ValuesFrom != replay.FromParity || *d.ValuesTick != s.tick || d.Differing != 1 || d.SeveralRows != nil || d.Systems[0] != writer {
				t.Fatalf("%v: got %+v", s, d)
			}
			right := float64(swarmValue(s.tick, s.row))
			if got := d.Differences[0]; got.OID != want || got.Field != field || got.Expected.Float(0) != right || got.Actual.Float(0) != right+float64(s.by) {
				t.Fatalf("%v: got %+v, want %s to have been %v", s, got, want, right)
			}
		}
	}
}

func TestParityNamesOneRowOfEachSystemAndAnEventThatIsGone(t *testing.T) {
	p := swarmProject(t)
	whole := p.with(swarm()...)
	buggy := p.with(swarm(slip{5, "position", 3, 1}, slip{5, "position", 8, 2}, slip{5, "position", 15, 3}, slip{5, "ping", swarmSize - 1, 1})...)
	for _, c := range []struct{ recorded, today *project }{{whole, buggy}, {buggy, whole}} {
		d := c.today.expectDivergence(c.recorded.trace(trace.Checkpoints), replay.Check{}, 5, replay.BehaviourChanged)
		var oids []string
		for _, difference := range d.Differences {
			oids = append(oids, difference.OID)
		}
		slices.Sort(oids)
		if !slices.Equal(oids, []string{"#299", "o003", "o008", "o015"}) || d.SeveralRows != nil || d.ValuesFrom != replay.FromParity {
			t.Errorf("got %+v", d)
		}
	}
}

func TestATraceOfFramesHasParityForTables(t *testing.T) {
	p := swarmProject(t)
	d := p.with(swarm(slip{7, "log", 200, 1})...).expectDivergence(p.with(swarm()...).trace(trace.Frames), replay.Check{}, 7, replay.BehaviourChanged)
	if d.Differing != 1 || d.Differences[0].OID != "#200" || *d.ValuesTick != 7 {
		t.Errorf("got %+v", d)
	}
}

func TestRecoveryKeepsParity(t *testing.T) {
	p := swarmProject(t)
	data := p.with(swarm()...).record(trace.Header{CheckpointEvery: 10})
	_, r := p.with(swarm()...).recovered(data[:len(data)-30])
	if d := p.with(swarm(slip{7, "heat", 2, 1})...).expectDivergence(r, replay.Check{}, 7, replay.BehaviourChanged); d.ValuesFrom != replay.FromParity {
		t.Errorf("got %+v", d)
	}
}

func TestAPlainULPInOneOfManyObjectsIsNamedThoughItHeals(t *testing.T) {
	p := sampleProject(t)
	heal := func(t *runtime.Tick, at *geom.Vec3) {
		at.X = 1
		if t.Tick == 137 {
			at.X = math.Nextafter(1, 2)
		}
	}
	r := p.with(rockMover(1, func(_ *runtime.Tick, at *geom.Vec3) { at.X = 1 })).trace(trace.Checkpoints)
	d := p.with(rockMover(1, heal)).expectDivergence(r, replay.Check{}, 137, replay.BehaviourChanged)
	if len(d.Differences) != 1 || d.Differences[0].OID != "rock" || d.Differences[0].ULPs != 1 || *d.ValuesTick != 137 {
		t.Errorf("got %+v", d)
	}
}
