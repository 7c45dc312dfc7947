// Package trace reads and writes lsd's trace files, which docs/trace-format.md
// specifies. It is the file format alone, and knows no runtime.
//
// A trace is a header that describes the scene and its state; then every
// tick's hashes and input, with as much state as its [Detail] asks for; then an
// index and an [Ending].
//
// The same calls on a [Writer] give the same bytes on every platform. A
// [Cursor] that runs from tick 0 to the end without an error has had a checksum
// checked over every byte of the file. Neither takes more memory for a longer
// trace, and no file makes a reader panic, hang, or take memory out of
// proportion to the file's size.
package trace
