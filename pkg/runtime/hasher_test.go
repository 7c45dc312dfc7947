package runtime_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// marksOf computes a frame's marks from their definition in docs/runtime.md.
func marksOf(f *state.Frame) []uint16 {
	var marks []uint16
	for _, m := range f.Schema.Marks() {
		field, column := &f.Schema.Fields[m.Field], f.Columns[m.Field]
		if m.Claimant == "" {
			marks = append(marks, uint16(state.HashColumn(column)))
			continue
		}
		var sum uint16
		for _, claim := range field.Claims {
			for _, run := range claim.Rows {
				for lo, end := int(run[0]), int(run[1]); lo < end && claim.System == m.Claimant; {
					hi := min(end, lo/128*128+128)
					sum += uint16(xxh3.Hash(column.Bytes()[lo*column.RowSize():hi*column.RowSize()]) * uint64(2*lo+1))
					lo = hi
				}
			}
		}
		marks = append(marks, sum)
	}
	return marks
}

// noise is a number that depends on its arguments alone.
func noise(words ...int64) uint64 {
	var r runtime.Random
	for _, word := range words {
		r.State = r.Uint64() + uint64(word)
	}
	return r.Uint64()
}

// randomWriter writes every kind of field at random. Its command "break" makes the step fail.
func randomWriter(name string, seed int64, mine func(scene.Row) bool) runtime.System {
	return system(name, func(l *runtime.Loader) {
		set := setWhere(l, mine)
		position, enabled := runtime.Claims(set, runtime.Position()), runtime.Claims(set, runtime.Enabled())
		visits := runtime.PerObject[int32](set, "visits", nil)
		log, event := runtime.NewTable[float32](l, "log"), runtime.NewEvent[int64](l, "event")
		fuse := runtime.PerWorld(l, "fuse", int64(0))
		runtime.Command(l, "break", func(_ *runtime.View, p struct{ How int64 }) (runtime.Commit, error) {
			return func(t *runtime.Tick) error { *fuse.Write(t) = p.How; return nil }, nil
		})
		for _, phase := range []runtime.Phase{runtime.Before, runtime.Step} {
			set.Each(phase, func(s *runtime.Span[scene.Row]) {
				n := noise(seed, int64(phase), s.Play, int64(s.First))
				i := int(n >> 8 % uint64(len(s.Rows)))
				switch n % 8 {
				case 0, 1, 2:
					position.Write(s)[i].Y += float64(n % 100)
				case 3:
					visits.Write(s)[i]++
				case 4:
					enabled.Write(s)[i] = false
				}
				if fuse.Read() == 1 && s.First > 2000 {
					panic("broken")
				} else if fuse.Read() == 2 && s.First > 2000 {
					position.Write(s)[i].X = math.NaN()
				}
			})
		}
		on(l, runtime.After, func(t *runtime.Tick) {
			r := runtime.NewRandom(noise(seed, t.Play))
			for range r.IntN(3) {
				row := set.Object(r.IntN(set.Len()))
				position.At(t, row).Z++
				t.Enable(row)
				event.Emit(t, row, scene.NoRow, t.Play)
			}
			if r.IntN(2) == 0 {
				log.Resize(t, r.IntN(7)*64+r.IntN(2))
			}
			if i := r.IntN(500); i < log.Len() {
				log.Write(t, i, i+1)[0]++
			}
		})
	})
}

// move is one random thing to do to a world.
type move struct{ kind, n int }

// play applies the moves, and returns the last hashes. After each move for which look returns true,
// it checks the hashes and marks.
func play(t *testing.T, w *runtime.World, moves []move, look func() bool) state.Hashes {
	t.Helper()
	captures := []*state.Frame{w.Capture()}
	publication := w.Publication
	for i, m := range moves {
		switch m.kind {
		case 0:
			captures = append(captures, w.Capture())
		case 1:
			wantError(t, w.Step(state.Input{Commands: []state.Command{command("b.break", fmt.Sprintf(`{"how": %d}`, 1+m.n%2))}}), "system b")
			fallthrough
		case 2:
			ok(t, w.Restore(captures[m.n%len(captures)]))
		case 3:
			send(t, w, "reset", "")
		case 4:
			send(t, w, "teleport", fmt.Sprintf(`{"object": "o%d", "position": [1, 2, %d]}`, m.n, i))
		case 5:
			ok(t, w.SeekTo(int64(m.n%4)))
		default:
			ok(t, w.Wake(int64(1+m.n%2), nil))
		}
		if look() {
			f := w.Frame()
			equal(t, fmt.Sprintf("the hashes after move %d", i), f.Hashes, f.Rehash())
			equal(t, fmt.Sprintf("the marks after move %d", i), w.Marks(), marksOf(f))
			if i > len(moves)*3/4 {
				publication().Read(func(p *state.Frame) { equal(t, "the published state", p.Rehash(), f.Hashes) })
			}
		}
	}
	return w.Frame().Rehash()
}

func TestIncrementalHashesEqualThoseFromScratch(t *testing.T) {
	const objects = 5000
	bundle := testScene{objects: objects, members: []string{"{id: guest, objects: [{oid: ghost}], window: {start: 2, end: 5}}"}}.build(t, runtime.Registry{})
	for seed := range int64(6) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		stripe := []int64{7, 128, 300}[seed%3]
		part := func(n uint64) func(scene.Row) bool {
			return func(row scene.Row) bool { return noise(seed, int64(row)/stripe)%5/2 == n }
		}
		registry := runtime.Registry{}.With(
			randomWriter("a", seed, part(0)), randomWriter("b", -seed, part(1)), parent("parent"),
			sparks(t, func(r *runtime.Random) int { return r.IntN(90) }, untouched))
		moves := make([]move, 50)
		for i := range moves {
			moves[i] = move{random.IntN(12), random.IntN(objects)}
		}
		var want state.Hashes
		for _, workers := range []int{1, 2, 7} {
			// A world whose hashes are requested every tick hashes inside its spans. Any other
			// hashes on request.
			for name, look := range map[string]func() bool{"eager": func() bool { return true }, "lazy": func() bool { return random.IntN(4) == 0 }} {
				t.Run(fmt.Sprintf("seed %d, %d workers, %s", seed, workers, name), func(t *testing.T) {
					w, err := runtime.Load(t.Context(), bundle, registry, runtime.Options{Workers: workers})
					ok(t, err)
					got := play(t, w, moves, look)
					if want == (state.Hashes{}) {
						want = got
					}
					equal(t, "the last hashes", got, want)
				})
			}
		}
	}
}

func TestLargeColumnsAreCheckedAndHashedInFull(t *testing.T) {
	const rows = 3*512*128 + 1
	w := testScene{options: runtime.Options{Workers: 2}}.load(t, system("big", func(l *runtime.Loader) {
		table := runtime.NewTable[float32](l, "table")
		on(l, runtime.Step, func(t *runtime.Tick) {
			table.Resize(t, rows)
			table.Write(t, rows-1, rows)[0] = 1 / float32(2-t.Play)
		})
	}))
	ok(t, w.Step(state.Input{}))
	equal(t, "hashes", w.Hashes(), w.Frame().Rehash())
	wantError(t, w.Step(state.Input{}), "table infinite")
}

func TestMarksAndSystemHashesNameWhatChanged(t *testing.T) {
	load := func() *runtime.World { return testScene{}.load(t, raising("a", 0, 2), raising("b", 1), counting("c")) }
	w, nudged := load(), load()
	ok(t, w.Step(state.Input{}))
	send(t, nudged, "teleport", `{"object": "o1", "position": [1, 5e-324, 0]}`)
	equal(t, "a system that is not touched", nudged.SystemHash("c"), w.SystemHash("c"))
	var differing []string
	for i, m := range w.Schema().Marks() {
		if w.Marks()[i] != nudged.Marks()[i] {
			differing = append(differing, w.Schema().Fields[m.Field].Name+"/"+m.Claimant)
		}
	}
	equal(t, "marks", differing, []string{"position/", "position/b"})

	want := uint64(1) // the count, then the hash of its block, of its field and of its system
	for range 3 {
		want = xxh3.Hash(binary.LittleEndian.AppendUint64(nil, want))
	}
	equal(t, "a system's hash", w.SystemHash("c"), state.Hash(want))
}
