package outfile

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type writeLog []string

func (l *writeLog) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "full") {
		return 0, io.ErrShortWrite
	}
	*l = append(*l, string(p))
	return len(p), nil
}

func TestQuickWritesAreJoinedAndHeldForOneInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log writeLog
		c := Coalesce(&log, time.Second)
		write := func(texts ...string) {
			for _, text := range texts {
				_, _ = io.WriteString(c, text) // Flush returns the error too
			}
		}
		expect := func(want ...string) {
			t.Helper()
			synctest.Wait()
			if !slices.Equal(log, want) {
				t.Errorf("got %.9q, want %.9q", log, want)
			}
			log = nil
		}
		write("a", "b", "c")
		expect("a")
		time.Sleep(time.Second)
		expect("bc")
		large := strings.Repeat("x", coalescedBytes)
		write("d", "e", large, "full")
		expect("d", "e", large)
		if err := c.Flush(); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("the held write gave %v", err)
		}
		if _, err := c.Write([]byte("f")); err == nil {
			t.Error("a write after the error gave none")
		}
		time.Sleep(time.Second)
		expect()
	})
}
