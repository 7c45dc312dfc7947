package runtime

import "sync"

// fewFields is how many fields are quicker to look through after every task than to keep a list of.
const fewFields = 64

// writeList tells the NaN check which fields a task may have written. A scene can have a task for each
// of thousands of variables, so looking at every field after every task would take quadratic time.
//
// Only fields made by [PerWorld] and [PerObject] are listed, by the methods that write them. Code that
// writes such a field in any other way must set complete to false.
type writeList struct {
	inUse    bool     // the world has more than a few such fields
	complete bool     // since the last check, no field has been written in another way
	unlisted []*field // the checked fields whose writes are never listed

	mu      sync.Mutex // spans write in parallel
	written []*field   // it may hold a field twice
}

func (l *writeList) init(checked []*field) {
	l.inUse = len(checked) > fewFields
	for _, f := range checked {
		f.listed = l.inUse && f.listable
		if !f.listed {
			l.unlisted = append(l.unlisted, f)
		}
	}
}

// note must be called before a field is written.
func (l *writeList) note(f *field) {
	if f.listed {
		l.add(f)
	}
}

func (l *writeList) add(f *field) {
	if f.column.Latest() > f.checkedUpTo { // an earlier write has listed it
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.written = append(l.written, f)
}
