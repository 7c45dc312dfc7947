// Package fusing gives other bits on another processor.
package fusing

import "math"

func Step(x, v, dt float64) float64 { return x + v*dt }

func Wave(t float64) float64 { return math.Sin(t) }
