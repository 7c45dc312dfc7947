package ecs

type operation uint8

const (
	add operation = iota
	remove
	destroy
)

type change struct {
	op        operation
	entity    Entity
	component *component
}

// pending holds deferred structural changes. Its buffers are kept, so a world
// in a steady state allocates nothing.
type pending struct {
	waiting  bool
	reserved int
	runs     []Run // the reserved slots, ascending
	changes  []change
	values   []byte // one row for each add, in order
}

func (p *pending) reserve(run Run) {
	p.runs = appendRun(p.runs, run)
	p.reserved += run.Len()
	p.waiting = true
}

func (p *pending) reset() {
	*p = pending{runs: p.runs[:0], changes: p.changes[:0], values: p.values[:0]}
}

// Flush applies the deferred structural changes, in the order they were asked
// for. That happens by itself after each system, and outside systems when the
// outermost query iteration ends. A system calls Flush to see its own changes,
// and must then take its slices and pointers again. During an iteration Flush
// does nothing.
func (w *World) Flush() {
	if w.pending.waiting && w.iterations == 0 {
		w.flush()
	}
}

func (w *World) flush() {
	p := &w.pending
	// Creations can go first, since no change names an entity before it is made.
	if p.reserved > 0 {
		if slots := w.taken(); slots > w.slots {
			w.resize(slots)
		}
		for _, run := range p.runs {
			w.alive.insert(run.Lo, run.Hi)
		}
		w.counters.At(0).Created += int64(p.reserved)
	}
	values := p.values
	for _, c := range p.changes {
		var value []byte
		if c.op == add {
			size := c.component.column.size
			value, values = values[:size], values[size:]
		}
		if w.Alive(c.entity) {
			w.apply(c, value)
		}
	}
	p.reset()
}

func (w *World) deferring() bool { return w.callbacks > 0 || w.iterations > 0 }

func (w *World) settle() {
	if !w.deferring() {
		w.Flush()
	}
}

// submit applies or defers a change, and reports whether its entity exists.
func (w *World) submit(c change, value []byte) bool {
	if !w.exists(c.entity) {
		return false
	}
	if !w.deferring() {
		w.apply(c, value)
		return true
	}
	p := &w.pending
	p.changes = append(p.changes, c)
	p.values = append(p.values, value...)
	p.waiting = true
	return true
}

func (w *World) apply(c change, value []byte) {
	index := int(c.entity.Index)
	switch c.op {
	case add:
		c.component.add(index, value)
	case remove:
		c.component.remove(index)
	case destroy:
		w.destroy(index)
	}
}
