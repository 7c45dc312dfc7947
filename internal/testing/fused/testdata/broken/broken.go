// Package broken does not compile.
package broken

func Get() float64 { return missing }
