// Package scene turns a manifest and its authored tables into a [Bundle].
//
// A bundle is validated, canonical and self-contained. Members keep the
// manifest's order, rows are sorted, defaults are filled in, quaternions have
// unit length and −0 is +0, so file format, column order and paths change no
// bit of it, and building a built bundle changes nothing. Nothing writes to a
// bundle once it is built: any number of worlds may share one.
//
// A system declares its tables and parameters as tagged structs, with [Table]
// and [Params], and one piece of code reads, checks and documents them all.
package scene
