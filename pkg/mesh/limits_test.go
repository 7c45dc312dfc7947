package mesh

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

const triangleOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

func expectLimit(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || fault.From(err, fault.Run).Code != fault.Limit || err.Error() != want {
		t.Errorf("got %v, want the limit error %q", err, want)
	}
}

func TestAnOBJFileStopsAtTheLineThatPassesALimit(t *testing.T) {
	read := func(more string) error {
		_, err := readOBJ("a.obj", []byte(triangleOBJ+more), 4)
		return err
	}
	if err := read("v 1 1 0\nf 1 2 3 4 1\n"); err != nil {
		t.Errorf("at the limits: %v", err)
	}
	expectLimit(t, read("v 1 1 0\nv 1 1 1\n"), "a.obj:6: more than the limit of 4 vertices in a mesh")
	expectLimit(t, read("f 1 2 3 1 2 3\n"), "a.obj:5: more than the limit of 4 triangles in a mesh")
	_, err := Read("a.obj", []byte(triangleOBJ+"f"+strings.Repeat(" 1", maxFace+1)))
	expectLimit(t, err, "a.obj:5: more than the limit of 1048576 corners in a face")
}

func TestTriangulatingAFaceHasABudget(t *testing.T) {
	comb := []byte("v 30000 -1 0\nv 0 -1 0\n")
	face := []byte("f 1 2")
	for i := range 30_000 {
		comb = fmt.Appendln(comb, "v", i, i%2, 0)
		face = fmt.Append(face, " ", 3+i)
	}
	_, err := Read("a.obj", append(comb, face...))
	expectLimit(t, err, "a.obj:30003: the face of 30002 corners is too intricate to cut into triangles")
}

func TestALargeFileIsRefusedUnread(t *testing.T) {
	data := make([]byte, maxBytes+1) // never touched, so it takes no memory
	_, err := Read("a.obj", data)
	expectLimit(t, err, "a.obj: more than the limit of 1073741824 bytes in a mesh file")
	binary.LittleEndian.PutUint32(data[stlCountOffset:], maxTriangles+1)
	_, err = Read("a.stl", data[:stlHeaderSize+(maxTriangles+1)*stlFacetSize])
	expectLimit(t, err, "a.stl, byte 80: more than the limit of 16777216 triangles in a mesh")
}

func TestAScenesMeshesShareALimit(t *testing.T) {
	const blank = `{"asset":{"version":"2.0"},"accessors":[{"componentType":5126,"type":"VEC3","count":30}],` +
		`"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[{"name":"a","mesh":0},{"name":"b","mesh":0}]}`
	files := map[string]string{"a.obj": triangleOBJ, "b.obj": triangleOBJ, "c.obj": triangleOBJ, "d.gltf": blank}
	opened := 0
	library := func() *Library {
		l := NewLibrary(geom.UpZ, func(name string) ([]byte, bool) { opened++; return []byte(files[name]), true })
		l.budget = 24
		return l
	}
	l := library()
	for _, name := range []string{"a.obj", "b.obj", "a.obj", "sphere"} {
		if _, err := l.Mesh(name); err != nil {
			t.Fatalf("within the limit: %v", err)
		}
	}
	for _, name := range []string{"c.obj", "d.gltf"} {
		_, err := l.Mesh(name)
		expectLimit(t, err, name+": more than the limit of 268435456 numbers in the meshes of a scene")
	}
	if opened != 3 {
		t.Errorf("%d files were opened, and the third was one too many", opened)
	}
	_, err := library().Mesh("d.gltf#a")
	expectLimit(t, err, "d.gltf: more than the limit of 268435456 numbers in the meshes of a scene")
	l = library()
	l.budget = 90 + 30 + 90 // the accessor, and the mesh made of it
	for _, name := range []string{"d.gltf#a", "d.gltf#b"} {
		if _, err := l.Mesh(name); err != nil {
			t.Errorf("nodes that share a mesh: %v", err)
		}
	}
}
