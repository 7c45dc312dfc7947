package table_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/lsd/lsd/internal/formats/table"
)

func samples() fs.FS { return os.DirFS("../../../testdata/writers") }

func xyz(name string) table.ColumnQuery {
	return table.ColumnQuery{Name: name, Parts: []string{"x", "y", "z"}}
}

func xyzw(name string) table.ColumnQuery {
	return table.ColumnQuery{Name: name, Parts: []string{"x", "y", "z", "w"}}
}

// scene is the columns of the sample scene.
type scene struct {
	oid, mesh                           table.Cells[string]
	enabled                             table.Cells[bool]
	position, rotation, scale, velocity table.Cells[float64]
}

// readScene reads the columns side by side, as the scene builder does.
func readScene(fsys fs.FS, path string) (s scene, err error) {
	t, err := table.Open(fsys, path)
	if err != nil {
		return s, err
	}
	defer t.Close()
	var group errgroup.Group
	group.Go(func() (err error) { s.oid, err = t.Texts(table.ColumnQuery{Name: "oid"}); return err })
	group.Go(func() (err error) { s.mesh, err = t.Texts(table.ColumnQuery{Name: "mesh"}); return err })
	group.Go(func() (err error) { s.enabled, err = t.Bools(table.ColumnQuery{Name: "enabled"}); return err })
	group.Go(func() (err error) { s.position, err = t.Vectors(xyz("position")); return err })
	group.Go(func() (err error) { s.rotation, err = t.Vectors(xyzw("rotation")); return err })
	group.Go(func() (err error) { s.scale, err = t.Vectors(xyz("scale")); return err })
	group.Go(func() (err error) { s.velocity, err = t.Vectors(xyz("velocity")); return err })
	err = group.Wait()
	return s, err
}

type object struct {
	Oid, Mesh                           string
	Enabled                             bool
	Position, Rotation, Scale, Velocity []float64
}

func (s scene) objects() []object {
	vector := func(cells table.Cells[float64], row int, fallback ...float64) []float64 {
		if !cells.Set[row] {
			return fallback
		}
		return cells.Values[row*len(fallback):][:len(fallback)]
	}
	var objects []object
	for row, oid := range s.oid.Values {
		objects = append(objects, object{
			oid, s.mesh.Values[row], s.enabled.Values[row],
			vector(s.position, row, 0, 0, 0), vector(s.rotation, row, 0, 0, 0, 1),
			vector(s.scale, row, 1, 1, 1), vector(s.velocity, row, 0, 0, 0),
		})
	}
	return byOid(objects)
}

func byOid(objects []object) []object {
	slices.SortFunc(objects, func(a, b object) int { return strings.Compare(a.Oid, b.Oid) })
	return objects
}

func TestEveryWriterGivesTheExpectedRows(t *testing.T) {
	var expected struct{ Objects []object }
	if err := json.Unmarshal(must(fs.ReadFile(samples(), "expected.json")), &expected); err != nil {
		t.Fatal(err)
	}
	paths := append(must(fs.Glob(samples(), "plain/*")), must(fs.Glob(samples(), "varied/*"))...)
	if len(paths) < 22 {
		t.Fatalf("found only %d samples", len(paths))
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			s, err := readScene(samples(), path)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(byOid(expected.Objects), s.objects()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRefusedSamplesNameTheirPlace(t *testing.T) {
	for path, want := range map[string]string{
		"refused/cut.parquet":      "refused/cut.parquet: the Parquet file is damaged or cut short",
		"refused/position.csv":     "refused/position.csv:8: position: expected 3 numbers, found 2",
		"refused/velocity.parquet": "velocity: expected a finite number, found +Inf",
	} {
		if _, err := readScene(samples(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
