// Package gltf reads the nodes, meshes, base colours and clips of glTF 2.0 files.
//
// A [Model] is validated as it is read: its nodes form a forest, every index is in range and
// every number is finite. It has the same bits on every platform. An error is a fault at the
// file and a JSON path. What no node uses cannot fail a read, and a clip keeps its own error.
package gltf

import (
	"io/fs"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// Limits of a file. Each is checked before the memory is allocated.
const (
	MaxBytes     = 1 << 30 // of the file, and of its buffers together
	MaxEntries   = 1 << 20 // in any list, such as nodes; far above a crowd of rigged figures
	MaxNumbers   = 1 << 26 // decoded in all, which is 512 MiB; accessors may overlap, so the file's size is no bound
	MaxDepth     = 1 << 15 // ancestors of a node; the same limit as for objects
	MaxBlank     = 1 << 20 // elements of an accessor with no buffer view, which take no space in the file
	MaxMagnitude = 3.5e38  // of a node's numbers: the range of the float32 that glTF is made for
)

// Model is what a file holds.
type Model struct {
	File   string // the name that errors are placed at
	Nodes  []Node
	Order  []int // every node, each after its parent
	Meshes []Mesh
	Clips  []Clip
	// Numbers is how many numbers were decoded. It is at most MaxNumbers.
	Numbers int

	byID      map[string]int
	instances map[int][2]int // the range of Nodes that are the instances of a node
	nodeErr   error          // the first error that a node keeps
}

// Node is one node of the tree.
type Node struct {
	ID             string // unique in the file: its name, unless that is empty or taken
	Name           string
	Parent         int    // or −1
	Mesh           int    // or −1, also for a mesh with no triangles
	MeshID         string // the ID that names its mesh: its own, or that of the first of its fellow instances
	Hidden         bool   // by its own flag; see [Model.Shown]
	InDefaultScene bool   // it is in the default scene, or the file has no scenes
	Local          Transform

	poseErr, meshErr error // only in a model from [ReadMeshes]
}

// Mesh is triangles, anticlockwise as seen from outside.
type Mesh struct {
	Vertices  []geom.Vec3
	Triangles [][3]int32
	Color     *[4]float32 // sRGB and opacity of its first material, or nil

	err error // reported only if a node uses the mesh
}

// reader holds the state of one call to [Read]. It works in two passes. The plan methods
// validate and count what must be decoded, and queue the decoding in pending. That runs
// only if the whole file is within MaxNumbers.
type reader struct {
	source
	document
	marked   bool // the extensions that change a model are honoured
	buffers  []loadedBuffer
	decoded  map[jsonIndex][]float64 // by accessor; nil until a counted accessor is decoded
	resolved map[string]any          // a cache of decoded entries, by JSON path
	numbers  int                     // counted so far
	copies   int                     // instances that were read, even in vain
	pending  []func() error          // the decoding of the part that is being planned
	parts    []part
}

func newReader(name string, folder fs.FS) *reader {
	return &reader{source: source{name: name, folder: folder}, decoded: map[jsonIndex][]float64{}, resolved: map[string]any{}}
}

// Read parses a .gltf or .glb file. folder holds the files beside it, and may be nil. With
// zUp, the model is rotated 90° about x so that y becomes z. That applies to vertices,
// transforms and keyframes. Extensions count only in a file from [Mark].
func Read(name string, data []byte, folder fs.FS, zUp bool) (*Model, error) {
	m, err := ReadMeshes(name, data, folder, zUp)
	if err != nil {
		return nil, err
	}
	if m.nodeErr != nil {
		return nil, m.nodeErr
	}
	return m, nil
}

// ReadMeshes is like [Read], for a caller that uses only some nodes. A node keeps the error of its
// transform or its mesh, which [Model.Merged] and [Model.NodeMesh] report if they need that.
func ReadMeshes(name string, data []byte, folder fs.FS, zUp bool) (*Model, error) {
	r, m := newReader(name, folder), &Model{File: name, instances: map[int][2]int{}}
	if err := r.open(data); err != nil {
		return nil, err
	}
	m.Meshes, m.Clips = make([]Mesh, len(r.Meshes)), make([]Clip, len(r.Animations))
	for i := range m.Meshes {
		if err := r.planPart(&m.Meshes[i].err, func() error { return r.planMesh(&m.Meshes[i], i) }); err != nil {
			return nil, err
		}
	}
	for i := range m.Clips {
		if err := r.planPart(&m.Clips[i].Err, func() error { return r.planClip(&m.Clips[i], i) }); err != nil {
			return nil, err
		}
	}
	for _, p := range r.parts {
		for i := 0; i < len(p.steps) && *p.err == nil; i++ {
			*p.err = p.steps[i]()
		}
	}
	if err := r.readNodes(m); err != nil {
		return nil, err
	}
	m.Numbers = r.numbers
	if zUp {
		m.convertToZUp()
	}
	return m, nil
}

// open reads the top level of a file, and its buffers.
func (r *reader) open(data []byte) error {
	if err := r.split(data); err != nil {
		return err
	}
	if err := r.readDocument(); err != nil {
		return err
	}
	return r.readBuffers()
}

// part is a mesh or a clip that waits to be decoded.
type part struct {
	steps []func() error
	err   *error // where its first error goes
}

// planPart runs a plan method, whose error is kept with its part. Only a limit stops the whole file.
func (r *reader) planPart(kept *error, plan func() error) error {
	r.pending = nil
	*kept = plan()
	if isLimit(*kept) {
		return *kept
	}
	r.parts = append(r.parts, part{r.pending, kept})
	return nil
}

func isLimit(err error) bool { return err != nil && fault.From(err, fault.Scene).Code == fault.Limit }

// Shown reports for each node whether it is in the default scene, and neither it nor an ancestor is hidden.
func (m *Model) Shown() []bool {
	hidden, shown := make([]bool, len(m.Nodes)), make([]bool, len(m.Nodes))
	for _, i := range m.Order {
		n := m.Nodes[i]
		hidden[i] = n.Hidden || n.Parent >= 0 && hidden[n.Parent]
		shown[i] = n.InDefaultScene && !hidden[i]
	}
	return shown
}
