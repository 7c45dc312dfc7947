//go:build !purego

package advance

import (
	"golang.org/x/sys/cpu"

	"github.com/lsd/lsd/pkg/geom"
)

func hasSIMD() bool { return cpu.X86.HasAVX2 }

// linear does n objects, a multiple of four above 0.
//
//go:noescape
func linear(values, rates *geom.Vec3, n int, dt float64)

// angular does up to n objects, a multiple of four above 0, and returns how
// many. It stops at four of which one stands still or takes a large step.
//
//go:noescape
func angular(rotations *geom.Quat, spins *geom.Vec3, n int, halfDt float64) int
