// Package fusing fuses in each of the ways that Go allows.
package fusing

func Direct(x, y, z float64) float64 { return x*y + z }

func AcrossStatements(x, y, z float64) float64 {
	p := x * y
	return p + z
}

func product(x, y float64) float64 { return x * y }

func Inlined(x, y, z float64) float64 { return product(x, y) + z }

func Half(x, z float64) float64 { return x/2 + z }

func Subtracted(x, y, z float32) float32 { return z - x*y }
