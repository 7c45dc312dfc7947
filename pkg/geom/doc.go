// Package geom has vectors, quaternions and elementary functions that give the
// same bits on every platform.
package geom
