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

	firstNormal vec
	isUneven    bool    // some nearby triangle is not smooth, or faces quite another way than the first
	deepest     float64 // the least separation so far, or 0

	// These describe the current triangle. Its walls are the planes that stand on its edges.
	index    int32
	triangle *triangle
	up       vec     // its normal on the polyhedron's side
	level    float64 // of its plane along up
	maxGap   float64
	low      uint64 // the vertices that are no more than maxGap above it
	walls    [3]wall
}

// wall is the plane through a triangle's edge and along its normal.
type wall struct {
	out    vec
	offset float64
	slope  float64 // of the next triangle, outwards; negative at a convex edge
	inside uint64  // the polyhedron's vertices on the triangle's side
}

// isShallow reports whether the points can be trusted. A vertex far behind a triangle has either
// sunk into the surface or reached round it. Only a height field rules out the second.
func (c *smoothContact) isShallow() bool {
	if c.isUneven {
		return c.deepest > -c.shallowDepth()
	}
	return c.deepest > -c.b.shape.innerRadius/2
}

// collide adds the contact points of a triangle, which is loaded as a.
func (c *smoothContact) collide(index int32) {
	t, p, corners := &c.mesh.triangles[index], c.polyhedron, &c.a.corners
	up, side := t.normal, 1.0
	if c.center.Sub(corners[0]).Dot(up) < 0 {
		up, side = up.Neg(), -1
	}
	if c.firstNormal == (vec{}) {
		c.firstNormal = up
	}
	c.isUneven = c.isUneven || up.Dot(c.firstNormal) < 0.5
	c.level, c.maxGap = up.Dot(corners[0]), c.sweep.reach(up)
	low, _, _ := p.placed.project(up, c.level+c.maxGap, p.heights[:], c.b.simd)
	if low == 0 {
		return
	}
	c.index, c.triangle, c.up, c.low = index, t, up, low&p.everyBit

	over := c.low // the vertices that are over the triangle
	for k := range c.walls {
		w := &c.walls[k]
		out := corners[(k+1)%3].Sub(corners[k]).Cross(t.normal)
		out = out.Scale(1 / out.Len())
		w.out, w.offset, w.slope = out, out.Dot(corners[k]), float64(side*t.slope(k))
		w.inside, _, _ = p.placed.project(out, w.offset, p.across[k][:], c.b.simd)
		for rest := over &^ w.inside; rest != 0; rest &= rest - 1 {
			v := bits.TrailingZeros64(rest)
			if p.across[k][v]-w.offset > c.overhang(math.Abs(w.slope), p.heights[v]-c.level) {
				over &^= 1 << v
			}
		}
		if w.inside|over == 0 {
			return
		}
	}
	for ; over != 0; over &= over - 1 {
		c.addVertex(bits.TrailingZeros64(over))
	}
	for k := range c.walls {
		if c.walls[k].slope < 0 {
			c.addCrossings(k)
		}
		if t.ownCorners>>k&1 != 0 {
			c.addPeak(k)
		}
	}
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
		if p.neighbours[v]&beyond == 0 {
			continue
		}
		for _, e := range p.edges[v] {
			if beyond>>e.to&1 != 0 {
				c.addCrossing(k, v, e)
			}
		}
	}
}

// addCrossing adds the point at which an edge from the vertex v passes through wall k.
//
// Seen along the mesh's edge, the polyhedron's edge is a line with some slope. The gap is least at
// the crossing if that slope lies between those of the two triangles. The contact's normal is then
// perpendicular to the line.
func (c *smoothContact) addCrossing(k, v int, e hullEdge) {
	p, w, u := c.polyhedron, &c.walls[k], int(e.to)
	perRun := 1 / (p.across[k][u] - p.across[k][v])
	rise := p.heights[u] - p.heights[v]
	slope, fraction := float64(rise*perRun), float64((w.offset-p.across[k][v])*perRun)
	height := p.heights[v] + float64(fraction*rise) - c.level
	if !(slope < nearMinimum && slope >= edgeShare*w.slope && height <= c.maxGap) {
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
	left, right := p.faces[e.faces[0]].normal.Dot(localUp), p.faces[e.faces[1]].normal.Dot(localUp)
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

// addPeak adds the triangle's corner k, if the gap to a face of the polyhedron is least there.
func (c *smoothContact) addPeak(k int) {
	corner := c.a.corners[k]
	face, gap := c.faceAbove(corner)
	if face == noFaceAbove {
		return
	}
	normal, vertex := c.b.transform.rotate(c.polyhedron.faces[face].normal).Neg(), c.triangle.corners[k]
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
	local, up := c.b.transform.inverseRotate(point), c.b.transform.inverseRotate(c.up)
	face, entry := noFaceAbove, -math.MaxFloat64
	for i := range p.faces {
		distance := p.distanceToFace(&p.faces[i], local)
		if distance > c.maxGap {
			return noFaceAbove, 0
		}
		if facing := -p.faces[i].normal.Dot(up); facing > 0.5 && distance > entry*facing {
			face, gap, entry = i, distance, distance/facing
		}
	}
	if face == noFaceAbove {
		return noFaceAbove, 0
	}
	hit := local.AddScaled(up, entry)
	for i := range p.faces {
		if p.distanceToFace(&p.faces[i], hit) > c.tolerance {
			return noFaceAbove, 0
		}
	}
	return face, gap
}
