//go:build !linux

package outfile

// Hasten has the disk start on what was written so far, on Linux alone.
func (*File) Hasten() {}
