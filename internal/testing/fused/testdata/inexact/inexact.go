// Package inexact uses functions of package math that differ between platforms.
package inexact

import (
	"math"
	. "math"
	renamed "math"
)

func Called(x float64) float64 { return math.Sin(x) }

func Value() func(x, y float64) float64 { return math.Hypot }

func Renamed(x float64) float64 { return renamed.Exp(x) }

func Dotted(x float64) float64 { return Pow(x, Pi) }
