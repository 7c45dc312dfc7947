//go:build !purego

package finite

import "golang.org/x/sys/cpu"

// vectorBytes is how many bytes one iteration of the AVX loop checks.
const vectorBytes = 128

func allFinite(floats []byte) bool {
	whole := len(floats) / vectorBytes * vectorBytes
	if whole == 0 || !cpu.X86.HasAVX {
		return allFiniteScalar(floats)
	}
	// The tail is checked by one more iteration, which overlaps the one before it.
	return allFiniteAVX(&floats[0], whole) && (whole == len(floats) || allFiniteAVX(&floats[len(floats)-vectorBytes], vectorBytes))
}

//go:noescape
func allFiniteAVX(floats *byte, n int) bool

// finitePrefix returns the length in bytes of a run of whole rows, from the start, that is
// known to hold no NaN or infinity. It may return 0 for rows that are all finite.
func finitePrefix(rows []byte, masks []uint32) int {
	period := 4 * len(masks)
	if period == 0 || len(rows) < period || !cpu.X86.HasAVX2 {
		return 0
	}
	whole := len(rows) / period * period
	if !maskedFiniteAVX2(&rows[0], whole, &masks[0], period) {
		return 0
	}
	return whole
}

//go:noescape
func maskedFiniteAVX2(rows *byte, n int, masks *uint32, period int) bool
