package expand

import (
	"io/fs"
	"math"
	"regexp"
	"strconv"

	"github.com/lsd/lsd/internal/formats/meshformat"
	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
)

// A convex decomposition is small. A file beyond these is a detailed model, and collides as one hull.
const (
	maxPieces      = 256
	maxPiecesBytes = 1 << 22
)

// groupStatement matches the start of an object or a group in an OBJ file.
var groupStatement = regexp.MustCompile(`[\r\n][og]\s`)

// colliderMeshes returns the meshes that a collision shape becomes: one for each piece of a convex
// decomposition on a link that moves, and otherwise one. A shape that is no mesh gives its kind.
func (x *expander) colliderMeshes(l *link, shape urdf.Shape) []string {
	name := x.meshOf(l, shape)
	if l.static || meshformat.Of(name) != meshformat.OBJ {
		return []string{name}
	}
	if x.pieces[name] == nil {
		x.pieces[name] = x.findPieces(name)
	}
	return x.pieces[name]
}

// findPieces returns the names of an OBJ file's pieces, if it has several and each is a closed solid.
// Otherwise they are only groups of faces, and it returns the file's name. A bad file is reported when it is embedded.
func (x *expander) findPieces(file string) []string {
	whole := []string{file}
	if info, err := fs.Stat(x.FS, file); err != nil || !info.Mode().IsRegular() || info.Size() > maxPiecesBytes {
		return whole
	}
	data, err := fs.ReadFile(x.FS, file)
	if err != nil || !groupStatement.Match(data) {
		return whole
	}
	library := mesh.NewLibrary(x.Up, func(string) ([]byte, bool) { return data, true })
	var names []string
	for len(names) <= maxPieces {
		number := "#" + strconv.Itoa(len(names)+1)
		piece, err := library.Mesh("file.obj" + number)
		if err != nil && len(names) > 1 { // there are no more
			return names
		}
		if err != nil || !isSolid(piece) {
			break
		}
		names = append(names, file+number)
	}
	return whole
}

// isSolid reports whether a mesh is closed, and thick enough to have a convex hull.
func isSolid(m *mesh.Mesh) bool {
	const thinnest = 2e-4 // of the width; twice what a hull needs
	unmatched := map[[2]int32]bool{}
	origin := m.Vertices[0]
	var area, volume float64
	var low, high geom.Vec3
	for _, t := range m.Triangles {
		a, b, c := m.Vertices[t[0]].Sub(origin), m.Vertices[t[1]].Sub(origin), m.Vertices[t[2]].Sub(origin)
		area += float64(b.Sub(a).Cross(c.Sub(a)).Len() / 2)
		volume += a.Dot(b.Cross(c)) / 6
		low, high = low.Min(a).Min(b).Min(c), high.Max(a).Max(b).Max(c)
		for k, from := range t {
			edge := [2]int32{min(from, t[(k+1)%3]), max(from, t[(k+1)%3])}
			if unmatched[edge] {
				delete(unmatched, edge)
			} else if edge[0] != edge[1] {
				unmatched[edge] = true
			}
		}
	}
	// No solid is thinner than twice its volume over its area.
	return len(unmatched) == 0 && 2*math.Abs(volume) > thinnest*area*high.Sub(low).Len()
}
