package trace

import "io"

// Sniff reports whether a file starts as a trace does, whole or not.
func Sniff(r io.Reader) bool {
	var start [len(magic)]byte
	_, err := io.ReadFull(r, start[:])
	return err == nil && string(start[:]) == magic
}
