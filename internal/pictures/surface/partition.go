package surface

import (
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/geom"
)

// Partition splits triangles into clusters of at most size. A cluster's triangles are close together and have similar normals.
func Partition(positions []geom.Vec3, triangles [][3]int32, size int) [][][3]int32 {
	c := partitioner{triangles: triangles, size: size, features: make([][6]float64, len(triangles))}
	order := make([]uint64, len(triangles))
	for i, t := range triangles {
		p, n := positions[t[0]].Add(positions[t[1]]).Add(positions[t[2]]), normal(positions, t).Unit()
		c.features[i], order[i] = [6]float64{p.X, p.Y, p.Z, n.X, n.Y, n.Z}, uint64(i)
	}
	c.split(order)
	return c.clusters
}

type partitioner struct {
	triangles [][3]int32
	features  [][6]float64 // for each triangle, three times its centroid, and then its normal
	size      int
	clusters  [][][3]int32
}

// split divides triangles in two along the feature with the widest range, and recurses.
// The low 32 bits of each element of order are a triangle's index.
func (c *partitioner) split(order []uint64) {
	if len(order) <= c.size {
		part := make([][3]int32, len(order))
		for i, o := range order {
			part[i] = c.triangles[uint32(o)]
		}
		c.clusters = append(c.clusters, part)
		return
	}
	lo, hi := c.features[uint32(order[0])], c.features[uint32(order[0])]
	for _, o := range order {
		for k, v := range &c.features[uint32(o)] {
			if v < lo[k] {
				lo[k] = v
			} else if v > hi[k] {
				hi[k] = v
			}
		}
	}
	widest := func(first int) int {
		best := first
		for k := first + 1; k < first+3; k++ {
			if hi[k]-lo[k] > hi[best]-lo[best] {
				best = k
			}
		}
		return best
	}
	// Only the last splits go by normal. Earlier, that would scatter a cluster over the whole mesh.
	feature := widest(0)
	if facing := widest(3); len(order) <= 4*c.size && hi[facing]-lo[facing] > 1.2 {
		feature = facing
	}
	for i, o := range order {
		order[i] = sortKey(c.features[uint32(o)][feature]-lo[feature], uint32(o))
	}
	slices.Sort(order)
	half := (len(order) + c.size - 1) / c.size / 2 * c.size
	c.split(order[:half])
	c.split(order[half:])
}

// sortKey packs a non-negative value above an index, so that sorting the integers sorts by value and then by index.
func sortKey(value float64, index uint32) uint64 {
	return math.Float64bits(math.Abs(value))>>31<<32 | uint64(index)
}
