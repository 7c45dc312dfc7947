package mesh

import (
	"strings"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// None is the mesh of an object that has no shape, such as a joint of a skeleton.
const None = "none"

// Library gives the meshes of one scene by the names that its objects have, and
// reads each file once. It belongs to one goroutine at a time.
type Library struct {
	up     geom.Axis
	file   func(name string) ([]byte, bool)
	meshes map[string]*Mesh
	models map[string]*gltf.Model
	budget int // for numbers
}

// NewLibrary returns the library of a scene with an up axis.
// file gives the scene's embedded files, as its bundle's File does.
func NewLibrary(up geom.Axis, file func(name string) ([]byte, bool)) *Library {
	return &Library{up: up, file: file, meshes: map[string]*Mesh{}, models: map[string]*gltf.Model{}, budget: maxSceneNumbers}
}

// Mesh returns a mesh, for reading only: a built-in one, an OBJ, STL or glTF
// file, or one node of a glTF file as file#Node. [None] has no triangles.
//
// A glTF file is all the meshes of its default scene, each where its node
// stands. A node is its own mesh in its own frame, without its children. Either
// is turned from y-up where z is up.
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
		if !strings.Contains(name, "#") { // a node shares its model's memory
			if err := l.charge(name, 3*(len(m.Vertices)+len(m.Triangles))); err != nil {
				return nil, err
			}
		}
	}
	l.meshes[name] = m
	return m, nil
}

// charge counts numbers that have been read, and fails from the first that are too many.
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
