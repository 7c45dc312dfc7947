package trace

import "io"

// Sniff reports whether r starts with a trace's magic number. The trace may still be damaged or
// incomplete.
func Sniff(r io.Reader) bool {
	var start [len(magic)]byte
	_, err := io.ReadFull(r, start[:])
	return err == nil && string(start[:]) == magic
}
