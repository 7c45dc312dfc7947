package bench

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/geom"
)

const million = 1_000_000

// crowd is a set of objects held in plain slices: the input and the baseline of several benchmarks.
type crowd struct {
	position, velocity, spin []geom.Vec3
	rotation                 []geom.Quat
	moves                    []bool
}

// newCrowd returns objects of which some, scattered at random, move and spin.
func newCrowd(objects, moving int) *crowd {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func(size float64) geom.Vec3 {
		return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Scale(size)
	}
	c := &crowd{moves: make([]bool, objects)}
	for range objects {
		c.position = append(c.position, vector(100))
		c.velocity = append(c.velocity, vector(2))
		c.spin = append(c.spin, vector(1))
		c.rotation = append(c.rotation, geom.EulerDegrees(vector(90)).Canonical())
	}
	for _, i := range random.Perm(objects)[:moving] {
		c.moves[i] = true
	}
	return c
}

// step is the baseline: the arithmetic of the motion system for every object,
// on one goroutine, with no check and no hash.
func (c *crowd) step(dt float64) {
	position, velocity := c.position, c.velocity[:len(c.position)]
	rotation, spin := c.rotation[:len(position)], c.spin[:len(position)]
	for i := range position {
		position[i] = position[i].AddScaled(velocity[i], dt)
		rotation[i] = rotation[i].Integrate(spin[i], dt)
	}
}

// parquet writes the crowd as one Parquet table, in order or shuffled, and returns its path.
func (c *crowd) parquet(b *testing.B, shuffled bool) string {
	b.Helper()
	order := make([]int, len(c.position))
	for i := range order {
		order[i] = i
	}
	if shuffled {
		order = rand.New(rand.NewPCG(3, 4)).Perm(len(order))
	}
	columns := make([]table.Values, 5)
	for _, i := range order {
		p, q, v, w := c.position[i], c.rotation[i], c.velocity[i], c.spin[i]
		columns[0].Texts = append(columns[0].Texts, "object_"+strconv.Itoa(i))
		for k, cell := range [][]float64{{p.X, p.Y, p.Z}, {q.X, q.Y, q.Z, q.W}, {v.X, v.Y, v.Z}, {w.X, w.Y, w.Z}} {
			columns[1+k].Floats = append(columns[1+k].Floats, cell...)
			columns[1+k].Set = append(columns[1+k].Set, k < 2 || c.moves[i])
		}
	}
	path := filepath.Join(b.TempDir(), "crowd.parquet")
	file, err := os.Create(path)
	must(b, err)
	w, err := table.NewWriter(file, table.Parquet, []table.Field{
		{Name: "oid", Type: table.Text},
		{Name: "position", Type: table.Float64, Width: 3}, {Name: "rotation", Type: table.Float64, Width: 4},
		{Name: "velocity", Type: table.Float64, Width: 3}, {Name: "angular_velocity", Type: table.Float64, Width: 3},
	}, nil)
	must(b, err)
	must(b, w.Write(len(order), columns))
	must(b, w.Close())
	must(b, file.Close())
	return path
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
