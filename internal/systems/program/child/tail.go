package child

import (
	"io"
	"strings"
	"sync"
)

// How much of the end of stderr is kept: enough for a traceback's last frames and its message.
const (
	tailBytes = 2048
	tailLines = 12
)

// tail passes writes on, and remembers the end of them.
type tail struct {
	next io.Writer
	mu   sync.Mutex
	end  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	t.end = append(t.end, data[max(len(data)-tailBytes, 0):]...)
	t.end = t.end[:copy(t.end, t.end[max(len(t.end)-tailBytes, 0):])]
	t.mu.Unlock()
	_, _ = t.next.Write(data) // the end is wanted even where nobody reads the rest
	return len(data), nil
}

// String returns the last lines, as valid UTF-8.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.ReplaceAll(strings.ToValidUTF8(string(t.end), "\uFFFD"), "\r\n", "\n")
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(len(lines)-tailLines, 0):], "\n")
}
