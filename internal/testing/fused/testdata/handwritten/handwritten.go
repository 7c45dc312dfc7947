// Package handwritten fuses in an assembly file.
package handwritten

func Lanes()
