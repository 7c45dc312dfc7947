package mesh_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/mesh"
)

func TestCoordinatesAreCorrectlyRounded(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	words := []string{"-0", "-0.000", "5.", ".5", "+1.5", "007", "999999999999999", "9007199254740993", "0.00000000000001", "18446744073709551617"}
	for range 20_000 {
		words = append(words, strconv.FormatFloat(r.NormFloat64()*math.Pow10(r.IntN(12)-4), 'f', r.IntN(19), 64))
	}
	var file strings.Builder
	for _, word := range words {
		fmt.Fprintf(&file, "v %s 0 0\n", word)
	}
	m, err := mesh.Read("a.obj", []byte(file.String()+"f 1 2 3\n"))
	if err != nil {
		t.Fatal(err)
	}
	for i, word := range words {
		want, err := strconv.ParseFloat(word, 64)
		if got := m.Vertices[i].X; err != nil || math.Float64bits(got) != math.Float64bits(want+0) {
			t.Errorf("%s was read as %v, want %v (%v)", word, got, want, err)
		}
	}
}
