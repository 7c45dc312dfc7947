// Package scene builds a [Bundle] from a manifest and the tables that it names.
//
// A bundle is validated, canonical and self-contained. Members keep the manifest's order,
// rows are sorted, defaults are filled in, quaternions have unit length, and −0 becomes
// +0. File format, column order and paths therefore change no bit of it, and rebuilding a
// built scene gives the same bundle. A bundle is immutable once built, so any number of
// worlds may share one.
//
// A system declares its tables and parameters as tagged structs, with [Table] and
// [Params]. This package reads, checks and describes all of them from those tags.
//
// [Build] parses the manifest (manifest.go), and then reads every member's objects
// (build_objects.go), so that oids can be resolved. Each other table is read into a tableBuilder
// (table_builder.go), which is overridden, checked and sorted to give a [Data]. A build goes on
// after a fault, so that all the faults are reported together.
package scene
