package trace

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

type countingWriter int64

func (c *countingWriter) Write(b []byte) (int, error) {
	*c += countingWriter(len(b))
	return len(b), nil
}

// BenchmarkWrite is one Input and one Tick of a ten-object scene.
func BenchmarkWrite(b *testing.B) {
	for _, test := range []struct {
		name   string
		detail Detail
		live   bool
	}{{"hashes", Hashes, false}, {"checkpoints", Checkpoints, false}, {"live", Hashes, true}} {
		b.Run(test.name, func(b *testing.B) {
			var size countingWriter
			m := newMovingScene(b, test.detail, 10, 10)
			w := m.start(b, &size)
			b.ReportAllocs()
			for b.Loop() {
				must(b, w.Input(state.Input{}))
				if test.live {
					must(b, w.Flush())
				}
				m.nextHashes()
				must(b, w.Tick(m.frame, m.marks))
			}
			b.ReportMetric(float64(size)/float64(b.N), "B/tick")
		})
	}
}

// BenchmarkNext is one Next of a ten-object scene.
func BenchmarkNext(b *testing.B) {
	b.Run("hashes", func(b *testing.B) {
		benchmarkRead(b, newMovingScene(b, Hashes, 10, 10).record(b, 100_000, false), false)
	})
	b.Run("checkpoints", func(b *testing.B) {
		benchmarkRead(b, newMovingScene(b, Checkpoints, 10, 10).record(b, 100_000, false), false)
	})
	b.Run("live", func(b *testing.B) {
		benchmarkRead(b, newMovingScene(b, Hashes, 10, 10).record(b, 100_000, true), false)
	})
}

func benchmarkRead(b *testing.B, data []byte, frames bool) {
	r, err := openBytes(data)
	must(b, err)
	var c *Cursor
	b.ReportAllocs()
	for b.Loop() {
		for c == nil || !c.Next() {
			c, err = r.From(0)
			must(b, err)
		}
		if frames {
			_, _ = c.Frame()
		}
		must(b, c.Err())
	}
}

// BenchmarkFrames is one tick at the detail Frames. Writing includes moving the objects.
func BenchmarkFrames(b *testing.B) {
	for _, test := range [][2]int{{10, 10}, {10_000, 10_000}, {1_000_000, 1000}} {
		objects, moving := test[0], test[1]
		b.Run(fmt.Sprintf("write/%d_of_%d", moving, objects), func(b *testing.B) {
			var size countingWriter
			m := newMovingScene(b, Frames, objects, moving)
			w := m.start(b, &size)
			size = 0
			for b.Loop() {
				m.run(b, w, 1, false)
			}
			b.ReportMetric(float64(size)/float64(b.N*moving), "B/mover")
		})
		b.Run(fmt.Sprintf("read/%d_of_%d", moving, objects), func(b *testing.B) {
			benchmarkRead(b, newMovingScene(b, Frames, objects, moving).record(b, DefaultCheckpointEvery-1, false), true)
		})
	}
}

// BenchmarkSeek seeks to a random tick in a trace of one day at 60 Hz.
func BenchmarkSeek(b *testing.B) {
	const ticks = 24 * 3600 * 60
	r, err := openBytes(newMovingScene(b, Checkpoints, 1, 0).record(b, ticks, false))
	must(b, err)
	random := seeded(1)
	for b.Loop() {
		c, err := r.From(random.Int64N(ticks))
		must(b, err)
		if !c.Next() {
			b.Fatal(c.Err())
		}
	}
}

// BenchmarkMillionObjects has a header with a pose for each object, and a claim on every other one.
func BenchmarkMillionObjects(b *testing.B) {
	m := newMovingScene(b, Hashes, 1_000_000, 0)
	columns, claim := m.header.Bundle.Members[0].Objects.Columns, &m.header.Schema.Fields[fieldPosition].Claims[1]
	columns[2].Floats, columns[3].Floats = nil, nil
	for i, p := range m.frame.Positions() {
		q := m.frame.Rotations()[i]
		columns[2].Floats, columns[3].Floats = append(columns[2].Floats, p.X, p.Y, p.Z), append(columns[3].Floats, q.X, q.Y, q.Z, q.W)
		if i%2 == 1 {
			claim.Rows = claim.Rows.With(scene.Row(i))
		}
	}
	b.Run("write", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			m.start(b, io.Discard)
		}
	})
	b.Run("open", func(b *testing.B) {
		data := m.record(b, 0, false)
		b.ReportAllocs()
		for b.Loop() {
			_, err := Open(bytes.NewReader(data), int64(len(data)))
			must(b, err)
		}
	})
}
