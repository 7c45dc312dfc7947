package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// MaxShards is the largest number of shards. It is more than any CI job matrix needs.
const MaxShards = 1 << 16

// Shard selects one of several parts of some work, so that several machines can share it. The zero
// value selects all the work.
type Shard struct{ index, count int }

// ParseShard reads "I/N", where I counts from 1.
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count || count > MaxShards {
		return Shard{}, fault.New(fault.Usage, "expected a shard as I/N, with I from 1 to N, found %q", text).Hintf("four machines take 1/4, 2/4, 3/4 and 4/4")
	}
	return Shard{index, count}, nil
}

// IsSet reports whether the shard is a part, not the whole.
func (s Shard) IsSet() bool { return s.count > 0 }

// String returns the shard as [ParseShard] reads it, or "" for the whole.
func (s Shard) String() string {
	if !s.IsSet() {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

// assign returns the indices of the items that belong to this shard, the most expensive first. Each
// item in turn goes to the shard with the lowest total cost so far. This is deterministic, so every
// machine computes the same assignment independently.
func (s Shard) assign(costs []float64) []int {
	order := make([]int, len(costs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(costs[b], costs[a]) })
	if !s.IsSet() {
		return order
	}
	loads := make([]float64, s.count)
	return slices.DeleteFunc(order, func(item int) bool {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += costs[item]
		return lightest != s.index-1
	})
}
