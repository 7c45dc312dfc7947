package mesh_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

const (
	squareVertices = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
	squareOBJ      = squareVertices + "f 1 2 3 4\n"
	firstFacet     = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nendloop\nendfacet\n"
	secondFacet    = "facet normal nan nan nan\nouter loop\nvertex -0 0 0\nvertex 1e0 1 0\nvertex 0 +1. 0\nendloop\nendfacet\n"
	squareSTL      = "solid a square\n" + firstFacet + secondFacet + "endsolid a square\n"
	twoSolids      = "solid\n" + firstFacet + "endsolid\nsolid b\n" + secondFacet + "end solid b"
)

func square() *mesh.Mesh {
	return &mesh.Mesh{Vertices: []geom.Vec3{{}, {X: 1}, {X: 1, Y: 1}, {Y: 1}}, Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}}
}

func binarySTL(header string, m *mesh.Mesh) string {
	data := binary.LittleEndian.AppendUint32(fmt.Appendf(nil, "%-80s", header), uint32(len(m.Triangles)))
	for _, t := range m.Triangles {
		for _, v := range []geom.Vec3{{}, m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]} {
			data, _ = binary.Append(data, binary.LittleEndian, []float32{float32(v.X), float32(v.Y), float32(v.Z)})
		}
		data = append(data, 0, 0)
	}
	return string(data)
}

func utf16LE(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

func TestEveryFormOfASquare(t *testing.T) {
	for name, content := range map[string]string{
		"plain.obj":      squareOBJ,
		"CAPITALS.OBJ":   squareOBJ,
		"obj":            squareOBJ,
		"negative.obj":   squareVertices + "f -4 -3 -2 -1",
		"forms.obj":      squareVertices + "vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1 4\n",
		"forward.obj":    "f 1 2 3 4\n" + squareVertices,
		"continued.obj":  squareVertices + "f 1 2 \\\r\n 3\\\n4\n",
		"folder.obj":     "mtllib C:\\models\\\n" + squareOBJ,
		"comments.obj":   "# C:\\models\\\n" + squareVertices + "g a b\n\n\ts off\nf 1 2 3 4 # f 1 2 3\n",
		"colours.obj":    strings.ReplaceAll(squareVertices, "\n", " 1 0.5 0\n") + "f 1 2 3 4",
		"edge.obj":       squareVertices + "f 1 2\nf 1 2 3 4\n",
		"no colour.obj":  strings.ReplaceAll(squareVertices, "\n", " nan -nan(ind) INF 0 0 1\n") + "vn nan nan nan\nvt x\nf 1/9/9 2 3 4",
		"no normal.stl":  strings.Replace(squareSTL, "normal 0 0 1", "normal", 1),
		"windows.obj":    "\ufeff" + strings.ReplaceAll(squareOBJ, "\n", "\r\n"),
		"mac.obj":        strings.ReplaceAll(squareOBJ, "\n", "\r"),
		"utf16.obj":      utf16LE(squareOBJ),
		"utf16be.stl":    "\xfe\xff\x00" + strings.Join(strings.Split(squareSTL, ""), "\x00"),
		"latin1.obj":     "o W\xfcrfel \ufffd\n" + squareOBJ,
		"plain.stl":      squareSTL,
		"stl":            squareSTL,
		"capitals.stl":   "\ufeff" + strings.ToUpper(squareSTL),
		"two solids.stl": twoSolids,
		"one line.stl":   strings.ReplaceAll(twoSolids, "\n", " "),
		"binary.stl":     binarySTL("exported", square()),
		"solid.stl":      binarySTL("solid but binary", square()),
		"padded":         binarySTL("", square()) + "\r\n",
	} {
		if got, err := mesh.Read(name, []byte(content)); err != nil || !reflect.DeepEqual(got, square()) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestAVertexThatNoFaceUsesMayBeNaN(t *testing.T) {
	want := square()
	want.Vertices = append(want.Vertices, want.Vertices[0])
	if got, err := mesh.Read("a.obj", []byte(squareOBJ+"v nan nan 9")); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestFaultsSayWhereAndWhat(t *testing.T) {
	whole := binarySTL("solid", square())
	infinite := square()
	infinite.Vertices[1].Y = math.Inf(1)
	for _, c := range []struct{ name, content, want string }{
		{"a.obj", " \n", "a.obj: the file is empty"},
		{"a.obj", squareVertices, "a.obj: the file has no faces"},
		{"a.obj", "v 1,5 0 0", `a.obj:1: expected a finite number, found "1,5"`},
		{"a.obj", "\r\nv 0 nan 0\n" + squareOBJ, `a.obj:2: expected finite coordinates, because the face on line 7`},
		{"a.obj", "v 0 1e999 0", `a.obj:1: expected a finite number`},
		{"a.obj", "v 0 0", "a.obj:1: expected 3 coordinates after v, found 2"},
		{"a.obj", "v 0 0 0 v 1 1 1", `a.obj:1: expected a finite number, found "v"`},
		{"a.obj", squareVertices + "f 0 1 2", "a.obj:5: the face uses vertex 0"},
		{"a.obj", squareVertices + "f 1 2 5\nf 1 2 3", "a.obj:5: the face uses vertex 5, and the file has 4"},
		{"a.obj", squareVertices + "f 1 2 -5", "a.obj:5: the face uses vertex -5"},
		{"a.obj", squareVertices + "f 1 2 4294967299", "a.obj:5: expected a vertex number"},
		{"a.obj", squareVertices + "f 1 2", "a.obj:5: expected at least 3 corners"},
		{"a.obj", squareOBJ + "surf 0 1 0 1 1 2 3 4", "a.obj:6: free-form"},
		{"a.obj", squareSTL, `a.obj:1: expected an OBJ statement such as v or f, found "solid"`},
		{"a.stl", squareOBJ, `a.stl:1: expected "solid"`},
		{"a.stl", "solid\n" + firstFacet, `a.stl:8: expected "facet" or "endsolid", found the end`},
		{"a.stl", strings.Replace(squareSTL, "endloop", "vertex 0 1 0", 1), `a.stl:7: expected "endloop", found "vertex"`},
		{"a.stl", whole[:len(whole)-1], "a.stl, byte 80: the header counts 2 triangles, which take 184 bytes, and the file has 183"},
		{"a.stl", whole + whole[84:], "a.stl, byte 80: the header counts 2"},
		{"a.stl", whole[:80] + "\xff\xff\xff\xff" + whole[84:], "a.stl, byte 80: the header counts 4294967295"},
		{"a.stl", binarySTL("", infinite), "a.stl, byte 112: expected a finite coordinate"},
		{"a.obj", utf16LE(squareOBJ) + "5", "a.obj: the UTF-16 text is damaged or cut short"},
		{"a.obj", utf16LE("# ") + "\x00\xd8" + utf16LE("\n" + squareOBJ)[2:], "a.obj: the UTF-16 text is damaged"},
		{"a.stl", utf16LE(squareSTL) + "\n", "a.stl: the UTF-16 text is damaged"},
		{"a.glb", "glTF", "a.glb: the file ends after 4 bytes"},
		{"a.ply", "ply\nformat ascii 1.0\n", "a.ply: the file is not OBJ, STL, glTF or COLLADA"},
		{"a.stl", "version https://git-lfs.github.com/spec/v1\n", "a.stl: the file is a Git LFS pointer"},
	} {
		_, err := mesh.Read(c.name, []byte(c.content))
		var f *fault.Error
		if !errors.As(err, &f) || f.Code != fault.Scene || f.Hint == "" || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want a scene fault with a hint that starts %q", err, c.want)
		}
	}
}

// measure returns a mesh's area and volume, and whether each edge has its reverse.
func measure(m *mesh.Mesh) (area, volume float64, closed bool) {
	edges := map[[2]int32]int{}
	for _, t := range m.Triangles {
		a, b, c := m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]
		area += b.Sub(a).Cross(c.Sub(a)).Len() / 2
		volume += a.Dot(b.Cross(c)) / 6
		for k := range t {
			edges[[2]int32{t[k], t[(k+1)%3]}]++
		}
	}
	closed = true
	for e, count := range edges {
		closed = closed && count == edges[[2]int32{e[1], e[0]}]
	}
	return area, volume, closed
}

func TestAConcaveFaceKeepsItsArea(t *testing.T) {
	// A 3 × 3 square with a notch of 1 × 2, from every corner, either way round, in every plane.
	outline := [][2]int{{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}
	for _, format := range []string{"v %d %d 7\n", "v %d 7 %d\n", "v 7 %d %d\n"} {
		for start := range 2 * len(outline) {
			if start == len(outline) {
				slices.Reverse(outline)
			}
			var file []byte
			for i := range outline {
				p := outline[(start+i)%len(outline)]
				file = fmt.Appendf(file, format, p[0], p[1])
			}
			m, err := mesh.Read("u.obj", append(file, "f 1 2 3 4 5 6 7 8"...))
			if err != nil {
				t.Fatal(err)
			}
			if area, _, _ := measure(m); area != 7 {
				t.Fatalf("the area is %v, want 7, for\n%s", area, file)
			}
		}
	}
}

func TestPublishedMeshes(t *testing.T) {
	// The counts are those of the files' distinct vertex lines and their faces.
	for name, want := range map[string][2]int{"spot_triangulated.obj": {2930, 5856}, "multibody.stl": {20, 32}} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile("../../../shared/data/public/" + name)
			if err != nil {
				t.Skipf("the sample is not beside this checkout: %v", err)
			}
			m, err := mesh.Read(name, data)
			if err != nil {
				t.Fatal(err)
			}
			if got := [2]int{len(m.Vertices), len(m.Triangles)}; got != want {
				t.Errorf("got %v vertices and triangles, want %v", got, want)
			}
		})
	}
}

func TestBuiltinsFillTheUnitCube(t *testing.T) {
	volumes := map[string]float64{"box": 1, "sphere": math.Pi / 6, "cylinder": math.Pi / 4, "capsule": math.Pi/8 + math.Pi/12, "plane": 0}
	for up, axis := range map[geom.Axis]geom.Vec3{geom.UpY: {Y: 1}, geom.UpZ: {Z: 1}} {
		for name, want := range volumes {
			m := mesh.Builtin(name, up)
			var low, high geom.Vec3
			for _, v := range m.Vertices {
				low = low.Min(v)
				high = high.Max(v)
				if radius := v.Cross(axis).Len(); name != "box" && name != "plane" && radius > 0.5+1e-15 {
					t.Fatalf("a %s reaches %v from axis %s", name, radius, up)
				}
			}
			half := geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}
			if name == "plane" {
				half = half.AddScaled(axis, -0.5)
				if v := m.Vertices; v[1].Sub(v[0]).Cross(v[2].Sub(v[0])) != axis {
					t.Errorf("the plane does not face axis %s", up)
				}
			}
			_, volume, closed := measure(m)
			if high != half || low != half.Neg() || closed != (want > 0) || math.Abs(volume-want) > 0.02*want {
				t.Errorf("%s: from %v to %v, closed %v, volume %v, want %v", name, low, high, closed, volume, want)
			}
		}
	}
	if mesh.Builtin("cone", geom.UpZ) != nil {
		t.Error("an unknown name gave a mesh")
	}
}
