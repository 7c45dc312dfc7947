//go:build !purego

package advance

import (
	"golang.org/x/sys/cpu"

	"github.com/lsd/lsd/pkg/geom"
)

func hasSIMD() bool { return cpu.X86.HasAVX2 }

// linear integrates n objects. n must be a positive multiple of four.
//
//go:noescape
func linear(values, rates *geom.Vec3, n int, dt float64)

// angular integrates up to n objects, and returns how many it did. n must be a positive multiple of
// four. It stops at the first group of four in which an object does not rotate, or rotates too far in
// one step for the polynomial approximation.
//
//go:noescape
func angular(rotations *geom.Quat, spins *geom.Vec3, n int, halfDt float64) int
