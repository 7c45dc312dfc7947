package physics

import (
	"math"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// steepestGround is the cosine of the steepest slope that a body can stand on: 50°.
const steepestGround = 0.6427876096865394

// noWall ends a list of walls.
const noWall = 0

// surfaceCache records the ground and the walls that each awake body touches. It is derived from the contacts, on demand.
type surfaceCache struct {
	revision uint64         // the contactSet.revision that it was derived from
	of       []bodySurfaces // for each body
	filled   []int32        // the bodies whose entries are not zero
	walls    []wall         // a linked list for each body; index noWall is unused
}

type bodySurfaces struct {
	groundCosine float64 // of the slope of the flattest ground; 0 if there is none
	ground       scene.Row
	firstWall    int32
}

// wall is a surface that a body touches, and that is too steep to stand on.
type wall struct {
	into geom.Vec3 // the horizontal unit vector from the body into the wall
	row  scene.Row
	next int32 // the same body's next wall
}

// update sorts the awake contacts into ground and walls, unless they are as they were at the last call.
func (s *surfaceCache) update(bodies *bodySet, contacts *contactSet) {
	if s.revision == contacts.revision {
		return
	}
	s.revision = contacts.revision
	s.of = resized(s.of, len(bodies.all))
	for _, i := range s.filled {
		s.of[i] = bodySurfaces{}
	}
	s.filled = s.filled[:0]
	s.walls = append(s.walls[:0], wall{})
	table := contacts.awake.Read()
	for k := range table {
		c := &table[k]
		if !c.Touching || c.Normal.W <= -contactEndGap {
			continue
		}
		above, below, cosine := c.B, c.A, c.Normal.Vec().Dot(bodies.up)
		if math.Abs(cosine) <= steepestGround {
			into := c.Normal.Vec().AddScaled(bodies.up, -cosine).Unit()
			s.addWall(bodies.bodyAt[c.A], c.B, into)
			s.addWall(bodies.bodyAt[c.B], c.A, into.Neg())
			continue
		}
		if cosine < 0 {
			above, below = below, above
			cosine = -cosine
		}
		if i := bodies.bodyAt[above]; cosine > s.of[i].groundCosine {
			s.of[i].groundCosine, s.of[i].ground = cosine, below
			s.filled = append(s.filled, i)
		}
	}
}

func (s *surfaceCache) addWall(body int32, row scene.Row, into geom.Vec3) {
	s.walls = append(s.walls, wall{into, row, s.of[body].firstWall})
	s.of[body].firstWall = int32(len(s.walls) - 1)
	s.filled = append(s.filled, body)
}
