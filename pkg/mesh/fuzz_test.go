package mesh_test

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

func FuzzOBJ(f *testing.F) {
	fuzzFormat(f, "a.obj", squareOBJ+"v .6 .4 0\nf 1 2 3 5 -2", utf16LE(squareOBJ),
		"mtllib a\\\n# b\r\n"+squareVertices+"v 2 2 1 1 0.5 0\nvt 0 0\nf 1/1 2//1 \\\n 3/1/1 5 4\nsurf")
}

func FuzzSTL(f *testing.F) {
	fuzzFormat(f, "a.stl", squareSTL, twoSolids, binarySTL("solid", square()), utf16LE(squareSTL), "solid facet normal 0 0 1 outer loop vertex")
}

func FuzzCOLLADA(f *testing.F) {
	fuzzFormat(f, "a.dae", squareDAE(triangles), squareDAE(polylist), squareDAE(strip), squareDAE(fan), squareDAE(polygons),
		instancedDAE(`<node><matrix>1 0 0 1 0 -1 0 2 0 0 1 3 0 0 0 1</matrix><rotate>0 0 1 90</rotate><instance_node url="#part"/></node>`),
		doublingDAE(4, squareInstance))
}

// fuzzFormat checks a parser against the package's invariants, and that its mesh survives
// a round trip through OBJ.
func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, content := range seeds {
		f.Add([]byte(content), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, named bool) {
		m, err := mesh.Read(map[bool]string{true: name, false: "a"}[named], data)
		if err != nil {
			var problem *fault.Error
			if !errors.As(err, &problem) || problem.Place == "" || problem.Hint == "" {
				t.Fatalf("%v is no fault with a place and a hint", err)
			}
			return
		}
		var plain []byte
		for _, v := range m.Vertices {
			if v.Sub(v) != (geom.Vec3{}) {
				t.Fatalf("vertex %v is not finite", v)
			}
			plain = fmt.Appendln(plain, "v", v.X, v.Y, v.Z)
		}
		for _, c := range m.Triangles {
			plain = fmt.Appendln(plain, "f", c[0]+1, c[1]+1, c[2]+1)
		}
		if again, err := mesh.Read("plain.obj", plain); err != nil || !reflect.DeepEqual(again, m) {
			t.Fatalf("%v reads back as %v, %v", m, again, err)
		}
	})
}
