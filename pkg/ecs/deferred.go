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

// changeQueue holds deferred structural changes, like the command buffer of other ECS libraries. Its
// slices are reused, so a world in a steady state allocates nothing.
type changeQueue struct {
	nonEmpty bool
	reserved int
	runs     []Run // the reserved slots, ascending
	changes  []change
	values   []byte // one row for each add, in order
}

func (queue *changeQueue) reserve(run Run) {
	queue.runs = appendRun(queue.runs, run)
	queue.reserved += run.Len()
	queue.nonEmpty = true
}

func (queue *changeQueue) reset() {
	*queue = changeQueue{runs: queue.runs[:0], changes: queue.changes[:0], values: queue.values[:0]}
}

// Flush applies the deferred structural changes, in the order they were asked
// for. That happens by itself after each system, and outside systems when the
// outermost query iteration ends. A system calls Flush to see its own changes,
// and must then take its slices and pointers again. During an iteration Flush
// does nothing.
func (w *World) Flush() {
	if w.deferred.nonEmpty && w.iterations == 0 {
		w.flush()
	}
}

func (w *World) flush() {
	queue := &w.deferred
	// Creations can be applied first, because no change refers to an entity before its creation.
	if queue.reserved > 0 {
		if slots := w.usedSlots(); slots > w.slots {
			w.resize(slots)
		}
		for _, run := range queue.runs {
			w.alive.insert(run.Lo, run.Hi)
		}
		w.counters.At(0).Created += int64(queue.reserved)
	}
	values := queue.values
	for _, c := range queue.changes {
		var value []byte
		if c.op == add {
			size := c.component.column.size
			value, values = values[:size], values[size:]
		}
		if w.Alive(c.entity) {
			w.apply(c, value)
		}
	}
	queue.reset()
}

func (w *World) deferring() bool { return w.callbacks > 0 || w.iterations > 0 }

func (w *World) flushUnlessDeferring() {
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
	queue := &w.deferred
	queue.changes = append(queue.changes, c)
	queue.values = append(queue.values, value...)
	queue.nonEmpty = true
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
