package fault_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

func TestListErr(t *testing.T) {
	var l fault.List
	l.Add(nil)
	if l.Err() != nil {
		t.Fatalf("an empty list gave %v", l.Err())
	}
	first := fault.New(fault.Limit, "bad").At("a:1")
	l.Add(first)
	l.Add(fault.New(fault.Limit, "bad").At("a:1"))
	if l.Err() != error(first) { //nolint:errorlint // the fault itself, not a list that holds it
		t.Fatalf("got %v, want the only fault", l.Err())
	}
	l.Add(fault.New(fault.Limit, "bad").At("a:2"))
	l.Add(io.EOF)
	err := l.Err()
	if err.Error() != "a:1: bad\na:2: bad\nEOF" || l.Faults[2].Code != fault.Scene {
		t.Errorf("got %q, the last with code %s", err, l.Faults[2].Code)
	}
	if !errors.Is(err, io.EOF) || fault.From(err, fault.Run) != first {
		t.Error("the faults cannot be reached through the list")
	}
}

func TestListCountsWhatItDrops(t *testing.T) {
	var inner, outer fault.List
	for i := range fault.MaxListed + 3 {
		if inner.Full() != (i >= fault.MaxListed) {
			t.Fatalf("Full is %v after %d faults", inner.Full(), i)
		}
		inner.Add(fmt.Errorf("fault %d", i))
	}
	outer.Add(io.EOF)
	outer.Add(fmt.Errorf("wrapped: %w", inner.Err()))
	if len(outer.Faults) != fault.MaxListed || !strings.HasSuffix(outer.Error(), "\nand 4 more") {
		t.Errorf("got %d faults:\n%v", len(outer.Faults), &outer)
	}
}

func TestListTakesEveryFaultOfATree(t *testing.T) {
	a, b, c := fault.New(fault.Limit, "a"), fault.New(fault.IO, "b"), fault.New(fault.Run, "c")
	pair := &fault.List{Faults: []*fault.Error{a, b}}
	for _, test := range []struct {
		err  error
		want string
	}{
		{errors.Join(a, io.EOF, b), "a|EOF|b"},
		{errors.Join(pair, errors.Join(c, a)), "a|b|c"},
		{fmt.Errorf("closing: %w", errors.Join(a, b)), "a|b"},
		{fmt.Errorf("%w and %w", a, b), "a|b"},
		{fmt.Errorf("%w: %w", io.EOF, io.ErrShortWrite), "EOF: short write"},
		{fault.New(fault.Scene, "mesh: %w", a), "mesh: a"},
		{(*fault.Error)(nil), ""},
	} {
		var l fault.List
		l.Add(test.err)
		var got []string
		for _, e := range l.Faults {
			got = append(got, e.Message)
		}
		if strings.Join(got, "|") != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestListCountsADroppedFaultOnce(t *testing.T) {
	numbered := func(from, to int) *fault.List {
		var l fault.List
		for i := from; i < to; i++ {
			l.Add(fmt.Errorf("fault %d", i))
			l.Add(fmt.Errorf("fault %d", i))
		}
		return &l
	}
	l := numbered(0, 30)
	if l.More != 10 {
		t.Fatalf("30 faults, each twice, left %d more", l.More)
	}
	l.Add(numbered(0, 30))
	l.Add(numbered(5, 35))
	l.Add(l)
	if l.More != 15 {
		t.Errorf("35 faults in overlapping lists left %d more", l.More)
	}

	counted := numbered(100, 120)
	counted.More += 7
	l.Add(counted)
	l.Add(counted)
	if l.More != 15+27 {
		t.Errorf("27 further faults, added twice, made it %d more", l.More)
	}
}
