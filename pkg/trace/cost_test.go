package trace

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"runtime"
	"testing"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
)

// movingScene fakes a world at 60 Hz in which some objects, evenly scattered, move at up to 9 m/s
// and spin at up to 10 rad/s. Its hashes are pseudo-random, like real ones.
type movingScene struct {
	header   Header
	frame    *state.Frame
	marks    []uint16
	velocity []geom.Vec3
	spin     []geom.Quat
}

func newMovingScene(t testing.TB, detail Detail, objects, moving int) *movingScene {
	h := sampleHeader(t, detail, objects)
	h.CheckpointEvery = DefaultCheckpointEvery
	for i := range 11 { // for 20 marks, as a scene of a few systems has
		h.Schema.Fields = append(h.Schema.Fields, state.Field{
			Owner: "user", Name: fmt.Sprintf("f%02d", i), Layout: floats(1), Extent: state.PerWorld, Class: state.Hashed,
		})
	}
	m := &movingScene{header: h, frame: newFrame(h), marks: make([]uint16, len(h.Schema.Marks()))}
	random := seeded(1)
	within := func(r float64) float64 { return float64(r * float64(float64(2*random.Float64())-1)) }
	for i := range objects {
		*m.positions().At(i) = geom.Vec3{X: within(50), Y: within(50), Z: within(50)}
		*m.rotations().At(i) = unit(geom.Quat{X: within(1), Y: within(1), Z: within(1), W: within(1)})
	}
	for range moving {
		m.velocity = append(m.velocity, geom.Vec3{X: within(5.0 / 60), Y: within(5.0 / 60), Z: within(5.0 / 60)})
		m.spin = append(m.spin, unit(geom.Quat{X: within(0.05), Y: within(0.05), Z: within(0.05), W: 1}))
	}
	m.frame.Hashes = fakeHashes(0)
	return m
}

func (m *movingScene) positions() ecs.Dense[geom.Vec3] {
	return ecs.Dense[geom.Vec3]{Column: m.frame.Columns[fieldPosition]}
}

func (m *movingScene) rotations() ecs.Dense[geom.Quat] {
	return ecs.Dense[geom.Quat]{Column: m.frame.Columns[fieldRotation]}
}

func unit(q geom.Quat) geom.Quat {
	n := math.Sqrt(float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W))
	return geom.Quat{X: q.X / n, Y: q.Y / n, Z: q.Z / n, W: q.W / n}
}

func fakeHashes(tick int64) state.Hashes {
	h := uint64(tick+1) * 0x9e3779b97f4a7c15
	h = (h ^ h>>29) * 0xbf58476d1ce4e5b9
	return state.Hashes{Pose: state.Hash(h ^ h>>32), State: state.Hash((h ^ h>>31) * 0x94d049bb133111eb)}
}

// nextHashes advances the tick, its hashes and its marks, without changing the state.
func (m *movingScene) nextHashes() {
	m.frame.Tick++
	m.frame.Hashes = fakeHashes(m.frame.Tick)
	h := m.frame.Hashes.State
	m.marks[3], m.marks[5], m.marks[7], m.marks[8] = uint16(h), uint16(h>>16), uint16(h>>32), uint16(h>>48)
}

func (m *movingScene) step() {
	m.nextHashes()
	*ecs.Dense[int64]{Column: m.frame.Columns[fieldClock]}.At(0) = m.frame.Tick
	for i, v := range m.velocity {
		row := i * (m.header.Bundle.Len() / len(m.velocity))
		p, q := m.positions().At(row), m.rotations().At(row)
		*p, *q = p.Add(v), unit(m.spin[i].Mul(*q))
	}
}

// start returns a writer that has stored the current tick.
func (m *movingScene) start(t testing.TB, to io.Writer) *Writer {
	w, err := NewWriter(to, m.header)
	must(t, err)
	must(t, w.Tick(m.frame, m.marks))
	return w
}

func (m *movingScene) run(t testing.TB, w *Writer, ticks int, live bool) {
	for range ticks {
		must(t, w.Input(state.Input{}))
		if live {
			must(t, w.Flush())
		}
		m.step()
		must(t, w.Tick(m.frame, m.marks))
	}
}

func (m *movingScene) record(t testing.TB, ticks int, live bool) []byte {
	var out bytes.Buffer
	w := m.start(t, &out)
	m.run(t, w, ticks, live)
	must(t, w.End(Complete, nil, m.frame))
	return out.Bytes()
}

// bytesPerTick leaves out the header and tick 0.
func (m *movingScene) bytesPerTick(t testing.TB, ticks int, live bool) float64 {
	var out bytes.Buffer
	w := m.start(t, &out)
	start := out.Len()
	m.run(t, w, ticks, live)
	must(t, w.Flush())
	return float64(out.Len()-start) / float64(ticks)
}

func TestATickTakesFewBytes(t *testing.T) {
	for _, live := range []bool{false, true} {
		size := newMovingScene(t, Hashes, 10, 10).bytesPerTick(t, 3000, live)
		t.Logf("live %v: %.1f bytes a tick", live, size)
		if size > 40 {
			t.Error("that is more than 40")
		}
	}
}

func TestFramesCostOnlyWhatMoves(t *testing.T) {
	const ticks = DefaultCheckpointEvery - 1
	rest := newMovingScene(t, Frames, 1, 0).bytesPerTick(t, ticks, false)
	if many := newMovingScene(t, Frames, 5000, 0).bytesPerTick(t, ticks, false); many != rest {
		t.Errorf("5,000 objects at rest take %.1f bytes a tick, and one takes %.1f", many, rest)
	}
	for _, test := range [][2]int{{1, 1}, {10, 10}, {1000, 1000}, {10_000, 100}} {
		size := (newMovingScene(t, Frames, test[0], test[1]).bytesPerTick(t, ticks, false) - rest) / float64(test[1])
		t.Logf("%d of %d objects moving: %.1f bytes each a tick", test[1], test[0], size)
		if size > 0.8*56 {
			t.Error("that is more than 80% of a pose")
		}
	}
}

func TestSteadyTicksAllocateNothing(t *testing.T) {
	eachDetail(t, func(t *testing.T, detail Detail) {
		const ticks = 4 * batchTicks
		in := state.Input{Samples: []state.Sample{{Action: "move_x", Value: 1}}, Commands: []state.Command{{Name: "teleport", Payload: []byte("{}")}}}
		m, out := newMovingScene(t, detail, 10, 10), bytes.NewBuffer(make([]byte, 0, 8<<20))
		w := m.start(t, out)
		w.indexer.index = append(make(index, 0, maxIndexEntries), w.indexer.index...)
		write := func() {
			for range ticks {
				must(t, w.Input(in))
				m.step()
				must(t, w.Tick(m.frame, m.marks))
			}
		}
		write()
		if n := testing.AllocsPerRun(2, write); n != 0 {
			t.Errorf("writing %d ticks allocates %v times", ticks, n)
		}
		must(t, w.End(Complete, nil, nil))
		r, err := openBytes(out.Bytes())
		must(t, err)
		c, err := r.From(0)
		must(t, err)
		read := func() {
			for range ticks {
				c.Next()
				_, err := c.Frame()
				must(t, err)
			}
		}
		read()
		if n := testing.AllocsPerRun(2, read); n != 0 {
			t.Errorf("reading %d ticks allocates %v times", ticks, n)
		}
	})
}

func TestMemoryDoesNotGrowWithLength(t *testing.T) {
	held := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	eachDetail(t, func(t *testing.T, detail Detail) {
		m := newMovingScene(t, detail, 1, 1)
		m.header.CheckpointEvery = 1 << 40
		w := m.start(t, io.Discard)
		m.run(t, w, 10_000, false)
		before := held()
		m.run(t, w, 100_000, false)
		if grown := held() - before; grown > 64<<10 {
			t.Errorf("the writer grew by %d bytes", grown)
		}
		must(t, w.End(Complete, nil, nil))
	})
}
