// Package exact gives the same bits everywhere.
package exact

func Step(x, v, dt float64) float64 { return x + float64(v*dt) }
