package child

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

// Windows has only these pipes, so they are tested everywhere.
func TestBlockingPipesReturnWhileTheOtherSideIsSilent(t *testing.T) {
	in, feed := io.Pipe()
	drain, out := io.Pipe()
	pipes, buffer := Inherited(in, out), make([]byte, 8)
	for _, call := range []func([]byte) (int, error){pipes.Read, pipes.Write} {
		if n, err := call(buffer[:4]); n != 0 || err != nil {
			t.Fatalf("got %d and %v", n, err)
		}
		buffer = buffer[4:] // the call still holds the first half
	}
	go func() {
		_, _ = io.CopyN(io.Discard, drain, 4)
		_, _ = feed.Write([]byte("abc"))
		_ = feed.Close()
	}()
	finish := func(call func([]byte) (int, error)) (n int, err error) {
		for n == 0 && err == nil {
			n, err = call(nil)
		}
		return n, err
	}
	written, _ := finish(pipes.Write)
	read, _ := finish(pipes.Read)
	if _, err := finish(pipes.Read); written != 4 || read != 3 || err == nil {
		t.Errorf("wrote %d bytes, read %d, and then got %v", written, read, err)
	}
}

func TestATailKeepsTheLastLinesAndPassesOnAll(t *testing.T) {
	var all bytes.Buffer
	end := tail{next: &all}
	for _, text := range []string{strings.Repeat("x", 3*tailBytes), strings.Repeat("old\n", 50), strings.Repeat("new\r\n", tailLines-1), "\xff\n"} {
		_, _ = end.Write([]byte(text))
	}
	if want := strings.Repeat("new\n", tailLines-1) + "\uFFFD"; end.String() != want || len(end.end) > tailBytes || all.Len() < 3*tailBytes {
		t.Errorf("got %q from %d bytes, and passed on %d", end.String(), len(end.end), all.Len())
	}
}
