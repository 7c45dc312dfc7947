package collide

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

const (
	// Vertices are welded if they are within weldFraction of the mesh's width, which covers the
	// rounding in a file. The distance is capped at maxWeld metres.
	weldFraction = 1e-6
	maxWeld      = 1e-4
	// coplanarCos is the least cosine between the normals of one region, an angle of 10⁻⁴ radians.
	coplanarCos = 1 - 5e-9
	// A mesh is smooth where adjacent triangles differ by a slope of at most smoothSlope (30°), and
	// those at a vertex differ from the first of them by a cosine of at least smoothCos (40°).
	smoothSlope = 0.58
	smoothCos   = 0.76
	slopeUnit   = 0x1p-15
	// goldenRatio is the multiplier of Fibonacci hashing.
	goldenRatio = 0x9e3779b97f4a7c15
)

// mesh is a triangle mesh with its BVH and its adjacency.
type mesh struct {
	vertices  []vec
	triangles []triangle // in the order of the BVH's leaves
	nodes     []bvhNode
	// The triangles at vertex v are fans[fanStarts[v]:fanStarts[v+1]].
	fanStarts, fans []int32
	// interior[v] reports whether a single region completely surrounds vertex v.
	interior []bool
}

type triangle struct {
	normal  vec
	corners [3]int32
	region  int32 // the same for connected, coplanar triangles

	// smooth says that the surface bends only gently at every edge and corner, and does not end or branch there.
	smooth bool
	// ownCorners has a bit for each corner at which the surface bends, and this is the first triangle.
	ownCorners uint8
	// slopes holds the slope of the next triangle across the edge from each corner, in units of
	// slopeUnit. It is the rise along the normal for each metre outwards. It is set if smooth is.
	slopes [3]int16
}

func (t *triangle) slope(edge int) float64 { return float64(t.slopes[edge]) * slopeUnit }

// Mesh returns a two-sided triangle mesh. It welds vertices that nearly coincide, and drops
// degenerate triangles.
func Mesh(vertices []geom.Vec3, triangles [][3]int32) (*Shape, error) {
	bounds, err := boundsOf(vertices)
	if err != nil {
		return nil, err
	}
	for i, t := range triangles {
		for _, c := range t {
			if c < 0 || int(c) >= len(vertices) {
				return nil, fault.New(fault.Scene, "triangle %d uses vertex %d, and the mesh has %d vertices", i, c, len(vertices)).
					Hintf("export the mesh again")
			}
		}
	}
	size := bounds.Max.Sub(bounds.Min)
	weldDistance := max(min(weldFraction*max(size.X, size.Y, size.Z), maxWeld), touchDistance)
	m, items := &mesh{}, make([]bvhItem, 0, len(triangles))
	welded := m.weld(vertices, bounds.Min, weldDistance)
	for _, t := range triangles {
		t = [3]int32{welded[t[0]], welded[t[1]], welded[t[2]]}
		a, b, c := m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]
		n := b.Sub(a).Cross(c.Sub(a))
		if n.Len() > 1e-10*max(b.Sub(a).LenSq(), c.Sub(b).LenSq(), a.Sub(c).LenSq()) {
			low, high := m.boundsOf(t)
			items = append(items, bvhItem{toArray(low.Add(high).Scale(0.5)), t})
		}
	}
	if len(items) == 0 {
		return nil, fault.New(fault.Scene, "the mesh has no triangle with any area, of %d in all", len(triangles)).
			Hintf("check that the mesh has faces and that no part of the scale is 0")
	}
	m.buildBVH(items)
	m.buildFans()
	m.findRegions()
	m.classifyCorners()

	root := &m.nodes[0]
	s := &Shape{kind: KindMesh, mesh: m, half: root.half, boundsCenter: root.center, mass: Mass{Center: root.center}}
	for v, at := range m.vertices {
		if len(m.fan(int32(v))) > 0 {
			s.outerRadius = maxOrFirst(s.outerRadius, at.Sub(s.boundsCenter).Len())
		}
	}
	return s, nil
}

// weld fills m.vertices, and returns the new index of each old vertex. It finds neighbours in a
// spatial hash with a linked list for each bucket. The cells are wide enough that most lookups visit
// only one.
func (m *mesh) weld(vertices []vec, low vec, weldDistance float64) []int32 {
	cellOf := func(v vec) gridPoint {
		v = v.Sub(low).Scale(1 / (64 * weldDistance)).Add(splat(1.37))
		return gridPoint{int64(v.X), int64(v.Y), int64(v.Z)}
	}
	bucketBits := bits.Len(uint(len(vertices))) + 1
	bucketOf := func(cell gridPoint) uint64 {
		return ((uint64(cell[0])*goldenRatio+uint64(cell[1]))*goldenRatio + uint64(cell[2])) * goldenRatio >> (64 - bucketBits)
	}
	heads := make([]int32, 1<<bucketBits) // a vertex's index plus 1, so that 0 ends a list
	next := make([]int32, 0, len(vertices))
	m.vertices = make([]vec, 0, len(vertices))
	find := func(v vec) int32 {
		from, to := cellOf(v.Sub(splat(weldDistance))), cellOf(v.Add(splat(weldDistance)))
		for x := from[0]; x <= to[0]; x++ {
			for y := from[1]; y <= to[1]; y++ {
				for z := from[2]; z <= to[2]; z++ {
					cell := gridPoint{x, y, z}
					for i := heads[bucketOf(cell)]; i > 0; i = next[i-1] {
						if known := m.vertices[i-1]; known.Sub(v).LenSq() <= weldDistance*weldDistance && cellOf(known) == cell {
							return i - 1
						}
					}
				}
			}
		}
		bucket := bucketOf(cellOf(v))
		m.vertices = append(m.vertices, v)
		next = append(next, heads[bucket])
		heads[bucket] = int32(len(m.vertices))
		return int32(len(m.vertices) - 1)
	}
	newIndex := make([]int32, len(vertices))
	for i, v := range vertices {
		newIndex[i] = find(v)
	}
	if len(m.vertices) < len(vertices)/2 { // as in an STL file, whose triangles share no vertices
		m.vertices = slices.Clone(m.vertices)
	}
	return newIndex
}

// fan returns the triangles that meet at a vertex.
func (m *mesh) fan(vertex int32) []int32 { return m.fans[m.fanStarts[vertex]:m.fanStarts[vertex+1]] }

// buildFans lists the triangles at each vertex.
func (m *mesh) buildFans() {
	m.fanStarts, m.fans = make([]int32, len(m.vertices)+1), make([]int32, 3*len(m.triangles))
	for i := range m.triangles {
		for _, c := range m.triangles[i].corners {
			m.fanStarts[c+1]++
		}
	}
	for v := range m.vertices {
		m.fanStarts[v+1] += m.fanStarts[v]
	}
	free := slices.Clone(m.fanStarts)
	for i := range m.triangles {
		for _, c := range m.triangles[i].corners {
			m.fans[free[c]] = int32(i)
			free[c]++
		}
	}
}

// edgeCandidates returns a superset of the triangles that have the edge from a to b: the shorter of
// the two fans.
func (m *mesh) edgeCandidates(a, b int32) []int32 {
	if len(m.fan(b)) < len(m.fan(a)) {
		a = b
	}
	return m.fan(a)
}

// opposite returns t's vertex opposite the edge from a to b, and false if t does not have that
// edge.
func (t *triangle) opposite(a, b int32) (int32, bool) {
	c := t.corners
	if a != c[0] && a != c[1] && a != c[2] || b != c[0] && b != c[1] && b != c[2] {
		return 0, false
	}
	return c[0] ^ c[1] ^ c[2] ^ a ^ b, true
}

// findRegions flood-fills coplanar triangles across shared edges. It also finds the interior
// vertices, at which every edge has the same region on both sides, and the triangles' slopes.
func (m *mesh) findRegions() {
	m.interior = slices.Repeat([]bool{true}, len(m.vertices))
	var queue []int32
	for seed := range m.triangles {
		if m.triangles[seed].region >= 0 {
			continue
		}
		region, normal := int32(seed), m.triangles[seed].normal
		m.triangles[seed].region = region
		for queue = append(queue[:0], region); len(queue) > 0; {
			t := &m.triangles[queue[len(queue)-1]]
			queue = queue[:len(queue)-1]
			t.smooth = true
			for k, a := range t.corners {
				b := t.corners[(k+1)%3]
				inward := t.normal.Cross(m.vertices[b].Sub(m.vertices[a]))
				continued, creased := false, false
				neighbours, wing := 0, vec{} // wing leads from a to a neighbour's third corner
				for _, i := range m.edgeCandidates(a, b) {
					other := &m.triangles[i]
					c, ok := other.opposite(a, b)
					if !ok || other == t {
						continue
					}
					if other.region < 0 && math.Abs(other.normal.Dot(normal)) >= coplanarCos {
						other.region = region
						queue = append(queue, i)
					}
					neighbours++
					wing = m.vertices[c].Sub(m.vertices[a])
					creased = creased || other.region != region
					continued = continued || wing.Dot(inward) < 0
				}
				if creased || !continued {
					m.interior[a], m.interior[b] = false, false
				}
				t.smooth = t.smooth && neighbours == 1 && continued
				if t.smooth {
					t.setSlope(k, wing.Dot(t.normal)*inward.Len()/-wing.Dot(inward))
				}
			}
		}
	}
}

func (t *triangle) setSlope(edge int, slope float64) {
	t.smooth = math.Abs(slope) <= smoothSlope
	if t.smooth {
		t.slopes[edge] = int16(slope / slopeUnit)
	}
}

// classifyCorners sets the triangles' ownCorners. It also finds sharp vertices, such as the tip of
// a cone, whose edges all bend gently.
func (m *mesh) classifyCorners() {
	for v, interior := range m.interior {
		fan := m.fan(int32(v))
		if interior || len(fan) == 0 {
			continue
		}
		first := &m.triangles[fan[0]]
		first.ownCorners |= 1 << slices.Index(first.corners[:], int32(v))
		if slices.ContainsFunc(fan, func(i int32) bool { return math.Abs(m.triangles[i].normal.Dot(first.normal)) < smoothCos }) {
			for _, i := range fan {
				m.triangles[i].smooth = false
			}
		}
	}
}
