package collide

import (
	"math"
	"math/bits"
)

// Where a mesh is smooth, the gap between it and the underside of a polyhedron is a piecewise linear
// function. Such a function has its minima where pieces meet, which is at three kinds of point:
//
//   - a vertex of the polyhedron is over a triangle;
//   - an edge of the polyhedron crosses a convex edge of the mesh;
//   - a face of the polyhedron is over a peak of the mesh.
//
// This file finds those points directly, with no GJK and no clipping. Each gets a normal that the
// mesh really has there, so nothing catches on an inner edge.

const (
	// nearMinimum is the slope by which the gap may fall away from a point that is still kept. A
	// face that lies flat on a plateau needs every corner of the plateau, and not only the highest.
	nearMinimum = 0.05
	// flatSlope is the slope below which a normal counts as a triangle's own.
	flatSlope = 1e-4
	// edgeShare is how much of the wedge of space above a convex edge belongs to each of its two
	// triangles. It is more than half, so that nothing slips between them.
	edgeShare = 0.6
)

// smoothContact collides a polyhedron with one smooth triangle after another.
type smoothContact struct {
	*meshContact
	polyhedron *polyhedron
	clusters   *clusters

	deepest float64 // the least separation so far, or 0

	// These describe the current triangle. Its walls are the planes that stand on its edges.
	index    int32
	triangle *triangle
	up       vec     // its normal on the polyhedron's side
	level    float64 // of its plane along up
	maxGap   float64 // at which a point is still a contact
	low      uint64  // the vertices that are no more than maxGap above it
	walls    [3]wall
}

// wall is the plane through a triangle's edge and along its normal.
type wall struct {
	out    vec
	offset float64
	slope  float64 // of the next triangle, outwards; negative at a convex edge
	inside uint64  // the polyhedron's vertices on the triangle's side
}

// collide adds the contact points of a triangle.
func (c *smoothContact) collide(near *nearTriangle) {
	t, p, corners := &c.mesh.triangles[near.index], c.polyhedron, &near.corners
	c.level, c.maxGap = near.up.Dot(corners[0]), c.sweep.reach(near.up)
	low := p.placed.project(&near.up, c.level+c.maxGap, &p.heights, c.b.simd)
	if low == 0 {
		return
	}
	c.index, c.triangle, c.up, c.low = near.index, t, near.up, low&p.everyBit

	side := withSign(1, near.up.Dot(t.normal))
	c.walls[0].set(corners[0], corners[1], t.normal, side*t.slope(0))
	c.walls[1].set(corners[1], corners[2], t.normal, side*t.slope(1))
	c.walls[2].set(corners[2], corners[0], t.normal, side*t.slope(2))
	for k := range c.walls {
		w := &c.walls[k]
		w.inside = p.placed.project(&w.out, w.offset, &p.across[k], c.b.simd)
	}
	for over := c.verticesOver(); over != 0; over &= over - 1 {
		c.addVertex(bits.TrailingZeros64(over))
	}
	for k := range c.walls {
		if c.walls[k].slope < 0 {
			c.addCrossings(k)
		}
		if t.ownCorners>>k&1 != 0 {
			c.addPeak(corners[k], t.corners[k])
		}
	}
}

func (w *wall) set(from, to, normal vec, slope float64) {
	out := to.Sub(from).Cross(normal)
	out = out.Scale(1 / out.Len())
	w.out, w.offset, w.slope = out, out.Dot(from), slope
}

// verticesOver returns the bit set of the low vertices that are over the triangle.
func (c *smoothContact) verticesOver() (over uint64) {
	p, w := c.polyhedron, &c.walls
	for rest := c.low; rest != 0; rest &= rest - 1 {
		v := bits.TrailingZeros64(rest) % MaxHullVertices
		height := p.heights[v] - c.level
		over |= bitIf(p.across[0][v]-w[0].offset <= c.overhang(math.Abs(w[0].slope), height)) &
			bitIf(p.across[1][v]-w[1].offset <= c.overhang(math.Abs(w[1].slope), height)) &
			bitIf(p.across[2][v]-w[2].offset <= c.overhang(math.Abs(w[2].slope), height)) << v
	}
	return over
}

// bitIf returns 1 for true. The compiler needs no branch for it, which matters where a condition is unpredictable.
func bitIf(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// overhang returns how far outside a wall a point at some height still counts as over the triangle.
func (c *smoothContact) overhang(slope, height float64) float64 {
	return c.tolerance + float64(edgeShare*slope*math.Abs(height))
}

// add adds a contact at a point of the polyhedron.
func (c *smoothContact) add(point, normal vec, separation float64, isFace bool, id uint32) {
	c.deepest = minOrFirst(c.deepest, separation)
	c.count, c.minSeparation = 1, separation
	found := &c.points[0]
	found.Offset, found.Separation, found.ID = point.AddScaled(normal, -separation/2), separation, id
	c.clusters.add(c.pair, c.index, normal, isFace)
}

// addVertex adds a vertex that is over the triangle, unless an edge leads steeply down from it.
func (c *smoothContact) addVertex(v int) {
	p := c.polyhedron
	at := p.placed.at(v)
	for _, e := range p.edges[v] {
		if drop := p.heights[v] - p.heights[e.to]; drop > 0 && 2*square(drop) > p.placed.at(int(e.to)).Sub(at).LenSq() {
			return
		}
	}
	c.add(at, c.up, p.heights[v]-c.level, true, mixID(c.triangle.region, uint32(v))|idCorner)
}

// addCrossings adds the points at which the polyhedron's edges cross the triangle's convex edge k.
func (c *smoothContact) addCrossings(k int) {
	p, inside := c.polyhedron, c.walls[k].inside
	for rest := c.low; rest != 0; rest &= rest - 1 {
		v := bits.TrailingZeros64(rest)
		beyond := ^inside
		if inside>>v&1 == 0 {
			beyond = inside &^ c.low // an edge with two low ends is taken from the inner one
		}
		for ends := p.neighbours[v] & beyond; ends != 0; ends &= ends - 1 {
			c.addCrossing(k, v, bits.TrailingZeros64(ends))
		}
	}
}

// addCrossing adds the point at which the edge from vertex v to u passes through wall k.
//
// Seen along the mesh's edge, the polyhedron's edge is a line with some slope. The gap is least at
// the crossing if that slope lies between those of the two triangles. The contact's normal is then
// perpendicular to the line.
func (c *smoothContact) addCrossing(k, v, u int) {
	p, w := c.polyhedron, &c.walls[k]
	perRun := 1 / (p.across[k][u] - p.across[k][v])
	rise := p.heights[u] - p.heights[v]
	slope, fraction := float64(rise*perRun), float64((w.offset-p.across[k][v])*perRun)
	height := p.heights[v] + float64(fraction*rise) - c.level
	if bitIf(slope < nearMinimum)&bitIf(slope >= edgeShare*w.slope)&bitIf(height <= c.maxGap) == 0 {
		return
	}
	i, j := nextAxes(k)
	for _, other := range [...]int{i, j} {
		across := &p.across[other]
		beyond := across[v] + float64(fraction*(across[u]-across[v])) - c.walls[other].offset
		if beyond > c.overhang(math.Abs(c.walls[other].slope)-w.slope, height) {
			return
		}
	}
	localUp := c.b.transform.inverseRotate(c.up)
	leftFace, rightFace := p.edgeFaces(v, u)
	left, right := leftFace.normal.Dot(localUp), rightFace.normal.Dot(localUp)
	if left+right >= 0 && minOrFirst(left, right) > -0.5 { // the edge is on the polyhedron's upper side
		return
	}

	from, to := c.triangle.corners[k], c.triangle.corners[i]
	id := mixID(min(from, to), mixID(max(from, to), uint32(min(u, v)*MaxHullVertices+max(u, v)))) &^ idCorner
	point := p.placed.at(v).AddScaled(p.placed.at(u).Sub(p.placed.at(v)), fraction)
	if slope > -flatSlope {
		c.add(point, c.up, height, true, id)
		return
	}
	cos := 1 / math.Sqrt(1+square(slope))
	normal, separation := c.up.AddScaled(w.out, -slope).Scale(cos), float64(height*cos)
	c.add(point.AddScaled(c.up, -height).AddScaled(normal, separation), normal, separation, false, id)
}

// addPeak adds a corner of the triangle, if the gap to a face of the polyhedron is least there.
func (c *smoothContact) addPeak(corner vec, vertex int32) {
	face, gap := c.faceAbove(corner)
	if face == noFaceAbove {
		return
	}
	normal := c.b.transform.rotate(c.polyhedron.faces[face].normal).Neg()
	at, isPeak := c.mesh.vertices[vertex], true
	closest, closestCos := c.up, 0.0 // of the normals of the triangles there
	for _, i := range c.mesh.fan(vertex) {
		t := &c.mesh.triangles[i]
		for _, other := range t.corners {
			edge := c.mesh.vertices[other].Sub(at)
			if rise := edge.Dot(normal); rise > 0 {
				if square(rise) > nearMinimum*nearMinimum*edge.LenSq() {
					return
				}
				isPeak = isPeak && square(rise) <= flatSlope*flatSlope*edge.LenSq()
			}
		}
		if cos := t.normal.Dot(normal); math.Abs(cos) > closestCos {
			closest, closestCos = t.normal.Scale(withSign(1, cos)), math.Abs(cos)
		}
	}
	if !isPeak {
		normal, gap = closest, gap/closestCos
	}
	c.add(corner.AddScaled(normal, gap), normal, gap, !isPeak, mixID(^vertex, uint32(face))&^idCorner)
}

// noFaceAbove is the index of no face.
const noFaceAbove = -1

// faceAbove casts a ray from a point along the triangle's normal. It returns the face through which
// that enters the polyhedron's underside within maxGap, and the point's distance from its plane.
func (c *smoothContact) faceAbove(point vec) (face int, gap float64) {
	p := c.polyhedron
	if p.placedNormals.separates(p.offsets[:], &[3]vec{point, point, point}, &vec{}, c.b.simd) {
		return noFaceAbove, 0
	}
	local, up := c.b.transform.inverseRotate(point), c.b.transform.inverseRotate(c.up)
	face, entry := noFaceAbove, -math.MaxFloat64
	for i := range p.faces {
		distance := p.faces[i].normal.Dot(local) - p.offsetOf(&p.faces[i])
		if facing := -p.faces[i].normal.Dot(up); facing > 0.5 && distance > entry*facing {
			face, gap, entry = i, distance, distance/facing
		}
	}
	if face == noFaceAbove || gap > c.maxGap {
		return noFaceAbove, 0
	}
	hit := local.AddScaled(up, entry)
	for i := range p.faces {
		if p.faces[i].normal.Dot(hit)-p.offsetOf(&p.faces[i]) > c.tolerance {
			return noFaceAbove, 0
		}
	}
	return face, gap
}
