//go:build !amd64 || purego

package finite

func allFinite(floats []byte) bool { return allFinitePlain(floats) }

func cleanPrefix([]byte, []uint32) int { return 0 }
