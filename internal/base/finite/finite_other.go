//go:build !amd64 || purego

package finite

func allFinite(floats []byte) bool { return allFiniteScalar(floats) }

func finitePrefix([]byte, []uint32) int { return 0 }
