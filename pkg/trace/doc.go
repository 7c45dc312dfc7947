// Package trace reads and writes lsd's trace files, which docs/trace-format.md specifies. It
// implements only the file format, and does not depend on the runtime.
//
// A trace starts with a header that describes the scene and its state. The body holds every tick's
// hashes and input, with as much state as its [Detail] asks for. An index and an [Ending] close the
// file.
//
// The same calls on a [Writer] give the same bytes on every platform. If a [Cursor] runs from tick
// 0 to the end without an error, every byte of the file has passed a checksum. Neither needs more
// memory for a longer trace. No file can make a reader panic, hang, or allocate memory out of
// proportion to the file's size.
package trace
