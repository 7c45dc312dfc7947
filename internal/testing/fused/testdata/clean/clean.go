// Package clean gives the same bits everywhere.
package clean

import "math"

func Direct(x, y, z float64) float64 { return float64(x*y) + z }

func Half(x, z float64) float64 { return float64(x/2) + z }

func Exact(x float64) float64 { return math.Sqrt(math.Abs(x)) + math.Floor(x) + math.Pi }

// Integers has a multiply-add on arm64, which loses nothing.
func Integers(x, y, z int) int { return x*y + z }

func Shadowed(math struct{ Sin float64 }) float64 { return math.Sin }
