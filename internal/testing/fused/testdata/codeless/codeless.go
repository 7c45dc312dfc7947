// Package codeless rightly has no assembly.
package codeless

type Box[T any] struct{ value T }

func (b *Box[T]) Get() T { return b.value }

func Same[T any](x T) T { return x }
