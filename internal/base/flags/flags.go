// Package flags searches long slices of booleans, many at a time.
package flags

import (
	"bytes"
	"unsafe"
)

// Index returns the index of the first flag that has a value, or the number of flags if none has.
func Index(flags []bool, value bool) int {
	var wanted byte
	if value {
		wanted = 1
	}
	at := bytes.IndexByte(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags)), wanted)
	if at < 0 {
		return len(flags)
	}
	return at
}
