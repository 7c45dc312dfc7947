package ecs

import (
	"iter"
	"math/bits"
	"slices"
)

// Run is the consecutive entity indices from Lo up to, but not including, Hi.
type Run struct{ Lo, Hi int }

// Len returns the number of indices.
func (r Run) Len() int { return r.Hi - r.Lo }

// appendRun adds a run, joining it to the last one if they touch.
func appendRun(runs []Run, run Run) []Run {
	if n := len(runs); n > 0 && runs[n-1].Hi == run.Lo {
		runs[n-1].Hi = run.Hi
		return runs
	}
	return append(runs, run)
}

// Query is the set of living entities that meet some terms. It is always up to date. The matches are
// cached, and are recomputed only after one of its components was added to or removed from an entity.
type Query struct {
	world    *World
	id       int
	required []*component
	excluded []*component

	runs    []Run
	count   int
	version uint64 // the sum of the bitsets' versions when runs was computed
}

// Query returns the query for the entities that meet every term; with no term,
// for all of them. The same terms, in any order, give the same query.
func (w *World) Query(terms ...Term) (*Query, error) {
	required, excluded, err := w.resolveTerms(terms)
	if err != nil {
		return nil, err
	}
	var first *component
	if len(required) > 0 {
		first = required[0]
	}
	for _, q := range w.queriesByFirst[first] {
		if slices.Equal(q.required, required) && slices.Equal(q.excluded, excluded) {
			return q, nil
		}
	}
	q := &Query{world: w, id: len(w.queries) + 1, required: required, excluded: excluded}
	w.queries = append(w.queries, q)
	w.queriesByFirst[first] = append(w.queriesByFirst[first], q)
	return q, nil
}

// ID returns the query's number in its world, counted from 1. It is 0 for the
// empty group of a system that is bound to no query.
func (q *Query) ID() int { return q.id }

// Len returns the number of matching entities.
func (q *Query) Len() int {
	q.refresh()
	return q.count
}

// Runs yields the matches as the longest runs of consecutive indices, in
// ascending order. [Component.ReadRun] and [Component.WriteRun] turn a run into
// slices. Structural changes are deferred while it runs.
func (q *Query) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) { q.eachRun(yield) }
}

// Entities yields the matches one by one, in ascending order of index.
// Structural changes are deferred while it runs.
func (q *Query) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) { q.eachEntity(yield) }
}

// eachRun is separate from Runs because a function with a defer is not inlined. Runs must be inlined,
// or the caller's loop body escapes to the heap.
func (q *Query) eachRun(yield func(Run) bool) {
	q.begin()
	defer q.end()
	for _, run := range q.runs {
		if !yield(run) {
			return
		}
	}
}

func (q *Query) eachEntity(yield func(Entity) bool) {
	q.begin()
	defer q.end()
	for _, run := range q.runs {
		for i := run.Lo; i < run.Hi; i++ {
			if !yield(q.world.entity(i)) {
				return
			}
		}
	}
}

func (q *Query) begin() {
	q.refresh()
	q.world.iterations++
}

func (q *Query) end() {
	q.world.iterations--
	q.world.flushUnlessDeferring()
}

// refresh recomputes the cached matches if they are stale.
func (q *Query) refresh() {
	if q.id == 0 {
		return
	}
	var version uint64
	if len(q.required) == 0 { // otherwise destroying a match changes a required component's version
		version = q.world.alive.version
	}
	for _, c := range q.required {
		version += c.present.version
	}
	for _, c := range q.excluded {
		version += c.present.version
	}
	if version != q.version {
		q.version = version
		q.match()
	}
}

func (q *Query) match() {
	q.runs, q.count = q.runs[:0], 0
	for i, word := range q.world.alive.words.Read() {
		for _, c := range q.required {
			word &= c.present.words.Read()[i]
		}
		for _, c := range q.excluded {
			word &^= c.present.words.Read()[i]
		}
		q.count += bits.OnesCount64(word)
		for word != 0 {
			lo := bits.TrailingZeros64(word)
			hi := lo + bits.TrailingZeros64(^(word >> lo))
			q.runs = appendRun(q.runs, Run{i*wordBits + lo, i*wordBits + hi})
			word &= ^uint64(0) << hi
		}
	}
}
