package fault_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

func TestErrorText(t *testing.T) {
	e := fault.New(fault.Scene, "found %d: %w", 3, io.EOF).Hintf("write %d", 4)
	if e.Error() != "found 3: EOF" || e.Hint != "write 4" || e.Code != fault.Scene || !errors.Is(e, io.EOF) {
		t.Errorf("got %#v", e)
	}
	if got := e.At("a.csv:7").Error(); got != "a.csv:7: found 3: EOF" {
		t.Errorf("got %q", got)
	}
}

func TestFrom(t *testing.T) {
	inner := fault.New(fault.Limit, "too many")
	if got := fault.From(fmt.Errorf("outer: %w", inner), fault.Run); got != inner {
		t.Errorf("got %#v, want the wrapped fault", got)
	}
	if got := fault.From(io.EOF, fault.Run); got.Code != fault.Run || got.Message != "EOF" || !errors.Is(got, io.EOF) {
		t.Errorf("got %#v", got)
	}
}

func TestFile(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	_, readErr := os.ReadFile(missing)
	for _, c := range []struct {
		err, cause error
		hint       string
	}{
		{readErr, fs.ErrNotExist, "check the path"},
		{os.Rename(missing, missing+"2"), fs.ErrNotExist, "check the path"},
		{&fs.PathError{Op: "open", Path: missing, Err: fs.ErrPermission}, fs.ErrPermission, "check the permissions of the file and its folder"},
		{io.ErrShortWrite, io.ErrShortWrite, ""},
	} {
		e := fault.File("read", "shown", c.err)
		if e.Code != fault.IO || e.Hint != c.hint || !errors.Is(e, c.cause) ||
			!strings.HasPrefix(e.Error(), "shown: cannot read: ") || strings.Contains(e.Message, missing) {
			t.Errorf("%v gave %#v", c.err, e)
		}
	}
}

func TestNewKeepsEveryCause(t *testing.T) {
	e := fault.New(fault.IO, "%w, then %w", io.EOF, fs.ErrClosed)
	if !errors.Is(e, io.EOF) || !errors.Is(e, fs.ErrClosed) || e.Message != "EOF, then file already closed" {
		t.Errorf("got %#v", e)
	}
	if cause := errors.Unwrap(fault.New(fault.IO, "alone")); cause != nil {
		t.Errorf("a fault that wraps nothing has the cause %v", cause)
	}
}
