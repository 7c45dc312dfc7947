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
	if l.Add(nil); l.Err() != nil {
		t.Fatalf("an empty list gave %v", l.Err())
	}
	first := fault.New(fault.Limit, "bad").At("a:1")
	l.Add(first)
	l.Add(fault.New(fault.Limit, "bad").At("a:1"))
	if l.Err() != error(first) {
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
