// Package islands sorts bodies into groups that are tied to each other, and so sleep and wake together.
package islands

import "slices"

// UnionFind is a set of islands of the numbers from 0. An island goes by its
// least member, whatever the order in which it was joined up.
type UnionFind struct{ parents []int32 }

// Reset makes each of n numbers an island of its own.
func (f *UnionFind) Reset(n int) {
	f.parents = slices.Grow(f.parents[:0], n)[:n]
	for i := range f.parents {
		f.parents[i] = int32(i)
	}
}

// Find returns the least member of a number's island.
func (f *UnionFind) Find(i int32) int32 {
	for p := f.parents; p[i] != i; i = p[i] {
		p[i] = p[p[i]]
	}
	return i
}

// Union makes one island of those of two numbers.
func (f *UnionFind) Union(a, b int32) {
	a, b = f.Find(a), f.Find(b)
	f.parents[max(a, b)] = min(a, b)
}
