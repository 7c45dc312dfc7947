package mesh

import (
	"cmp"
	"strconv"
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
	objs   map[string]objModel // the OBJ files that pieces were taken from
	budget int                 // how many more coordinates and indices may be loaded
}

// NewLibrary returns an empty library for a scene with the given up axis. file looks up
// the scene's embedded files, as the bundle's File method does.
func NewLibrary(up geom.Axis, file func(name string) ([]byte, bool)) *Library {
	return &Library{up: up, file: file, meshes: map[string]*Mesh{}, models: map[string]*gltf.Model{}, objs: map[string]objModel{}, budget: maxSceneNumbers}
}

// Mesh returns a mesh, which the caller must not change. The name is a built-in mesh, an
// OBJ, STL, glTF or COLLADA file, one node of a glTF file as file#Node, or one piece of an
// OBJ file as file#2. [None] has no triangles.
//
// A COLLADA file is turned so that its up axis is the scene's; file#Z_UP and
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

// read loads a mesh that is a file or a part of one, and charges it to the budget.
func (l *Library) read(name string) (m *Mesh, err error) {
	if err := l.charge(name, 0); err != nil {
		return nil, err
	}
	file, part, _ := strings.Cut(name, "#")
	data, found := l.file(file)
	number, notNumber := strconv.Atoi(part)
	shared := false
	switch {
	case !found:
		err = fault.New(fault.Scene, "the scene has no such mesh").At(file).Hintf("build the scene again")
	case isGLTF(file, data):
		m, shared, err = l.readGLTF(file, part, data)
	case meshformat.Of(file) == meshformat.COLLADA:
		m, err = l.readCOLLADA(file, part, data)
	case notNumber == nil && meshformat.Of(file) == meshformat.OBJ:
		m, err = l.readPiece(file, number, data)
	case part != "":
		err = fault.New(fault.Scene, "only a glTF file has nodes").At(file).Hintf("leave out #%s, or export that part as a file of its own", part)
	default:
		m, err = Read(file, data)
	}
	if err != nil || shared {
		return m, err
	}
	return m, l.charge(name, 3*(len(m.Vertices)+len(m.Triangles)))
}

func (l *Library) readPiece(file string, number int, data []byte) (*Mesh, error) {
	model, known := l.objs[file]
	if !known {
		if problem := checkFile(data); problem != nil {
			return nil, problem.At(file)
		}
		var err error
		model, err = readOBJ(file, data, maxTriangles)
		if err != nil {
			return nil, err
		}
		if err := l.charge(file, 3*(len(model.Vertices)+len(model.Triangles))); err != nil {
			return nil, err
		}
		l.objs[file] = model
	}
	return model.piece(file, number)
}

func (l *Library) readCOLLADA(file, upAxis string, data []byte) (*Mesh, error) {
	if _, known := toYUp(upAxis); !known {
		return nil, fault.New(fault.Scene, "expected X_UP, Y_UP or Z_UP after the #, found %q", upAxis).At(file).
			Hintf("a COLLADA file is read whole; export a part as a file of its own")
	}
	return readUpright(file, data, upright{from: upAxis, to: cmp.Or(l.up, geom.UpZ)})
}

// readGLTF returns a file's whole scene or one node. shared says that the mesh is a part of the
// model, which is already charged.
func (l *Library) readGLTF(file, node string, data []byte) (m *Mesh, shared bool, err error) {
	model := l.models[file]
	if model == nil {
		model, err = gltf.ReadMeshes(file, data, nil, l.up != geom.UpY)
		if err != nil {
			return nil, false, err
		}
		if err := l.charge(file, model.Numbers); err != nil {
			return nil, false, err
		}
		l.models[file] = model
	}
	if node == "" {
		m, err = mergeModel(model)
		return m, false, err
	}
	own, shared, err := model.NodeMesh(node)
	return &Mesh{Vertices: own.Vertices, Triangles: own.Triangles}, shared, err
}
