//go:build !purego

package finite

import "golang.org/x/sys/cpu"

// stride is how many bytes one turn of the vector loop takes.
const stride = 128

func allFinite(floats []byte) bool {
	whole := len(floats) / stride * stride
	if whole == 0 || !cpu.X86.HasAVX {
		return allFinitePlain(floats)
	}
	return allFiniteAVX(&floats[0], whole) && allFinitePlain(floats[whole:])
}

//go:noescape
func allFiniteAVX(floats *byte, n int) bool
