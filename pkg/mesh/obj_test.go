package mesh_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/geom"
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

func TestOnlyAWellFormedStatementIsLeftOut(t *testing.T) {
	for lines, want := range map[string]string{
		"f 1 2": "", "f -1/1": "", "f 1 4\nv 1 1 1": "", "v -1.#IND00 1.#QNAN -nan(ind)": "", "v 0 1.#INF00 0": "",
		"f 1,2,3": `found "1,2,3"`, "f banana": `found "banana"`, "f 1 0": "vertex 0", "f 1 -9": "vertex -9", "f 1 4": "a.obj:5: the face uses vertex 4",
		"v 1.#QNAN 0 0\nf 1 2 4": "expected finite", "v 1.# a note": "expected 3 coordinates",
	} {
		m, err := mesh.Read("a.obj", []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"+lines+"\nf 3 2 1\n"))
		if want == "" && (err != nil || fmt.Sprint(m.Triangles) != "[[0 1 2] [2 1 0]]") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v and the error %v, want the error %q", lines, m, err, want)
		}
	}
}

func TestABadVertexStopsOnlyThePiecesThatUseIt(t *testing.T) {
	const file = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv nan 0 0\no a\nf 1 2 9\nf 1 2 3\no b\nf 1 2 3\no c\nf 1 2 4\n"
	library := mesh.NewLibrary(geom.UpZ, func(string) ([]byte, bool) { return []byte(file), true })
	for name, want := range map[string]string{"a.obj": "vertex 9", "a.obj#1": "vertex 9", "a.obj#2": "<nil>", "a.obj#3": "a.obj:4: expected finite"} {
		if m, err := library.Mesh(name); !strings.Contains(fmt.Sprint(err), want) || err == nil && len(m.Triangles) != 1 {
			t.Errorf("%s: got %v and the error %v, want the error %s", name, m, err, want)
		}
	}
}
