package fault

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
)

// MaxListed is how many faults a [List] keeps: enough to show a pattern, and
// few enough to fit a screen.
const MaxListed = 20

// List collects the faults of one input so that they are reported together. The zero value
// is an empty list.
//
// [Scene] faults in one file are grouped, and sorted by line or row. Other faults keep the
// order in which they were added.
type List struct {
	Faults []*Error // the first MaxListed
	More   int      // how many further ones were dropped

	// seen holds a hash of every fault added, to find duplicates without keeping the faults of
	// a large table. The value is true for a fault that was dropped.
	seen map[uint64]bool
}

// Add adds every fault in err, which may be a list, a joined error or a wrapper of those.
// It ignores nil and duplicates. Any other error becomes a [Scene] fault.
func (l *List) Add(err error) {
	switch e := err.(type) { //nolint:errorlint // walks the tree itself, to find every fault
	case nil:
	case *Error:
		if e == nil {
			return
		}
		isNew := l.markSeen(e.key(), false)
		if isNew {
			l.insert(e)
		}
	case *List:
		l.merge(e)
	default:
		parts := wrappedFaults(err)
		if parts == nil {
			l.Add(From(err, Scene))
		}
		for _, part := range parts {
			l.Add(part)
		}
	}
}

// markSeen records a fault's hash, and reports whether the fault is new and should be
// listed. With drop, a new fault is only counted.
func (l *List) markSeen(key uint64, drop bool) bool {
	if _, met := l.seen[key]; met {
		return false
	}
	if l.seen == nil {
		l.seen = map[uint64]bool{}
	}
	l.seen[key] = drop
	if drop {
		l.More++
	}
	return !drop
}

func (l *List) merge(other *List) {
	met, countedOnly := len(l.seen), other.More
	for _, e := range other.Faults {
		l.Add(e)
	}
	for key, dropped := range other.seen {
		if dropped {
			l.markSeen(key, true)
			countedOnly--
		}
	}
	// Some faults were added to More without a hash. If every hashed fault was a duplicate,
	// assume that those are duplicates too.
	if len(l.seen) > met {
		l.More += countedOnly
	}
}

// wrappedFaults returns all the errors of an [errors.Join]. For any other wrapper, it
// returns only the wrapped errors that contain a fault.
func wrappedFaults(err error) []error {
	parts := []error{errors.Unwrap(err)}
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		parts = several.Unwrap()
		if join := errors.Join(parts...); join != nil && join.Error() == err.Error() {
			return parts
		}
	}
	var faults []error
	for _, part := range parts {
		if errors.As(part, new(*Error)) {
			faults = append(faults, part)
		}
	}
	return faults
}

func (e *Error) key() uint64 { return xxh3.HashString(e.Place + "\x00" + e.Message) }

// Full reports whether the list has [MaxListed] faults, so that adding another would drop one.
func (l *List) Full() bool { return len(l.Faults) >= MaxListed }

// Err returns nil for an empty list, its only fault, or the list.
func (l *List) Err() error {
	switch len(l.Faults) {
	case 0:
		return nil
	case 1:
		return l.Faults[0]
	}
	return l
}

// Error returns the faults, one per line.
func (l *List) Error() string {
	lines := make([]string, 0, len(l.Faults)+1)
	for _, e := range l.Faults {
		lines = append(lines, e.Error())
	}
	if l.More > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", l.More))
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the faults, for [errors.As].
func (l *List) Unwrap() []error {
	errs := make([]error, len(l.Faults))
	for i, e := range l.Faults {
		errs[i] = e
	}
	return errs
}
