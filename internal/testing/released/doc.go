// Package released has only tests. They hold every later lsd to what each
// release stored and answered: the traces and built scenes in testdata/release/N,
// and the answers beside them, which are never recorded again.
package released
