package mesh

import (
	"cmp"
	"strings"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/formats/meshformat"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// None is the mesh of an object that has no shape, such as a joint of a skeleton.
const None = "none"

// Library loads and caches the meshes of one scene, by the names in the objects' mesh
// column. It reads each file once. It is not safe for concurrent use.
type Library struct {
	up     geom.Axis
	file   func(name string) ([]byte, bool)
	meshes map[string]*Mesh
	models map[string]*gltf.Model
	budget int // how many more coordinates and indices may be loaded
}

// NewLibrary returns an empty library for a scene with the given up axis. file looks up
// the scene's embedded files, as the bundle's File method does.
func NewLibrary(up geom.Axis, file func(name string) ([]byte, bool)) *Library {
	return &Library{up: up, file: file, meshes: map[string]*Mesh{}, models: map[string]*gltf.Model{}, budget: maxSceneNumbers}
}

// Mesh returns a mesh, which the caller must not change. The name is a built-in mesh, an
// OBJ, STL, glTF or COLLADA file, or one node of a glTF file as file#Node. [None] has no
// triangles. A COLLADA file is turned so that its up axis is the scene's; file#Z_UP and
// the like say which axis that is, in place of the file.
//
// A whole glTF file gives all the meshes of its default scene, each transformed by its
// node. A single node gives its own mesh in its local coordinates, without its children.
// In a z-up scene, both are converted from glTF's y-up.
func (l *Library) Mesh(name string) (m *Mesh, err error) {
	m = l.meshes[name]
	if m != nil {
		return m, nil
	}
	m = Builtin(name, l.up)
	if name == None {
		m = &Mesh{}
	}
	if m == nil {
		m, err = l.read(name)
		if err != nil {
			return nil, err
		}
		if file, node, _ := strings.Cut(name, "#"); node == "" || l.models[file] == nil { // a glTF node shares its model's memory
			if err := l.charge(name, 3*(len(m.Vertices)+len(m.Triangles))); err != nil {
				return nil, err
			}
		}
	}
	l.meshes[name] = m
	return m, nil
}

// charge takes numbers from the budget. Once the budget is exceeded, every call fails.
func (l *Library) charge(name string, numbers int) error {
	l.budget -= numbers
	if l.budget < 0 {
		return exceeded("numbers in the meshes of a scene", maxSceneNumbers).At(name).Hintf("simplify the meshes, or let objects share them")
	}
	return nil
}

func (l *Library) read(name string) (m *Mesh, err error) {
	if err := l.charge(name, 0); err != nil {
		return nil, err
	}
	file, node, _ := strings.Cut(name, "#")
	data, found := l.file(file)
	switch {
	case !found:
		return nil, fault.New(fault.Scene, "the scene has no such mesh").At(file).Hintf("build the scene again")
	case meshformat.Of(file) == meshformat.COLLADA && !isGLTF(file, data):
		if _, known := toYUp(node); !known {
			return nil, fault.New(fault.Scene, "expected X_UP, Y_UP or Z_UP after the #, found %q", node).At(file).Hintf("a COLLADA file is read whole; export a part as a file of its own")
		}
		return readUpright(file, data, upright{from: node, to: cmp.Or(l.up, geom.UpZ)})
	case !isGLTF(file, data) && node != "":
		return nil, fault.New(fault.Scene, "only a glTF file has nodes").At(file).Hintf("leave out #%s, or export that part as a file of its own", node)
	case !isGLTF(file, data):
		return Read(file, data)
	}
	model := l.models[file]
	if model == nil {
		model, err = gltf.Read(file, data, nil, l.up != geom.UpY)
		if err != nil {
			return nil, err
		}
		if err := l.charge(file, model.Numbers); err != nil {
			return nil, err
		}
		l.models[file] = model
	}
	if node == "" {
		return mergeModel(model)
	}
	n, err := model.Find(node)
	if err != nil {
		return nil, err
	}
	return &Mesh{Vertices: model.Meshes[n.Mesh].Vertices, Triangles: model.Meshes[n.Mesh].Triangles}, nil
}
