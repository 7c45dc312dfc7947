package fault

import (
	"errors"
	"fmt"
	"strings"
)

// MaxListed is how many faults a [List] keeps: enough to show a pattern, and
// few enough to fit a screen.
const MaxListed = 20

// List gathers the faults of one input so that they are reported together.
// The zero value is empty.
type List struct {
	Faults []*Error // the first MaxListed
	More   int      // how many further ones were dropped
}

// Add appends err, or every fault of a list. It ignores nil and a fault that
// is listed already, and takes a plain error as a [Scene] fault.
func (l *List) Add(err error) {
	if err == nil {
		return
	}
	var other *List
	if errors.As(err, &other) {
		for _, e := range other.Faults {
			l.Add(e)
		}
		l.More += other.More
		return
	}
	e := From(err, Scene)
	for _, have := range l.Faults {
		if have.Place == e.Place && have.Message == e.Message {
			return
		}
	}
	if l.Full() {
		l.More++
		return
	}
	l.Faults = append(l.Faults, e)
}

// Full reports whether further faults would only be counted.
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

// Error returns the faults, one a line.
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
