package table_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lsd/lsd/internal/formats/table"
)

func noise(n int, seed uint64) table.Values {
	random, floats := rand.New(rand.NewPCG(seed, 0)), make([]float64, n)
	for i := range floats {
		floats[i] = random.Float64()
	}
	return table.Values{Floats: floats}
}

func names(n int) table.Values {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprint("object_", i)
	}
	return table.Values{Texts: texts}
}

func BenchmarkReadMillionObjects(b *testing.B) {
	const rows = 1_000_000
	fields := []table.Field{
		{Name: "oid", Type: table.Text}, {Name: "mesh", Type: table.Text}, {Name: "enabled", Type: table.Bool},
		{Name: "position", Width: 3}, {Name: "rotation", Width: 4}, {Name: "scale", Width: 3}, {Name: "velocity", Width: 3},
	}
	for _, path := range []string{"t.parquet", "t.arrow", "t.csv", "t.jsonl"} {
		b.Run(path[2:], func(b *testing.B) {
			format, _ := table.FormatOf(path)
			data := write(b, format, fields, rows,
				names(rows), table.Values{Texts: slices.Repeat([]string{"box"}, rows)}, table.Values{Bools: make([]bool, rows)},
				noise(3*rows, 1), noise(4*rows, 2), noise(3*rows, 3), noise(3*rows, 4))
			folder := b.TempDir()
			if err := os.WriteFile(filepath.Join(folder, path), []byte(data), 0o600); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				must(readScene(os.DirFS(folder), path))
			}
		})
	}
}

// The size of the workload of [poseWriter].
const poseObjects, poseTicks = 1000, 500

// poseWriter returns the columns of an export of poses, and a function that writes
// and closes such a table, a tick at a time. All the objects move at random.
func poseWriter() ([]table.Field, func(*table.Writer) error) {
	fields := []table.Field{
		{Name: "tick", Type: table.Int64}, {Name: "time_us", Type: table.Int64}, {Name: "member", Type: table.Text},
		{Name: "oid", Type: table.Text}, {Name: "eid", Type: table.Int64, Quoted: true}, {Name: "alive", Type: table.Bool},
	}
	columns := []table.Values{
		{Ints: make([]int64, poseObjects)}, {Ints: make([]int64, poseObjects)}, {Texts: slices.Repeat([]string{"scene"}, poseObjects)},
		names(poseObjects), {Ints: make([]int64, poseObjects)}, {Bools: make([]bool, poseObjects)},
	}
	random := rand.New(rand.NewPCG(1, 0))
	for row := range poseObjects {
		columns[4].Ints[row] = random.Int64()
	}
	var poses [][]float64
	for i, name := range []string{"x", "y", "z", "qx", "qy", "qz", "qw"} {
		fields = append(fields, table.Field{Name: name})
		columns = append(columns, table.Values{})
		poses = append(poses, noise(poseObjects*poseTicks, uint64(i)).Floats)
	}
	return fields, func(w *table.Writer) error {
		for tick := range poseTicks {
			for row := range poseObjects {
				columns[0].Ints[row] = int64(tick)
				columns[1].Ints[row] = int64(tick) * 1e6 / 60
			}
			for i, pose := range poses {
				columns[6+i].Floats = pose[tick*poseObjects:]
			}
			if err := w.Write(poseObjects, columns); err != nil {
				return err
			}
		}
		return w.Close()
	}
}

func BenchmarkWritePoses(b *testing.B) {
	fields, writePoses := poseWriter()
	for _, path := range []string{"t.parquet", "t.arrow", "t.csv", "t.jsonl"} {
		b.Run(path[2:], func(b *testing.B) {
			format, _ := table.FormatOf(path)
			b.ReportAllocs()
			for b.Loop() {
				must(0, writePoses(must(table.NewWriter(io.Discard, format, fields, nil))))
			}
			b.ReportMetric(float64(b.N)*poseObjects*poseTicks/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
