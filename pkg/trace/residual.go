package trace

import (
	"encoding/binary"

	"github.com/lsd/lsd/pkg/ecs"
)

// A changed scalar is stored as a residual, which is the error of a linear prediction: value -
// (previous value + slope), where the slope is the previous change. All three are the scalar's
// bits, treated as unsigned integers that wrap, so the coding is lossless for every bit pattern.
//
// Between two powers of two a float's bits are linear in its value, so steady motion leaves a
// residual of a bit or two. The pose of a moving, spinning object takes 28 bytes this way, against
// 47 as an XOR with the previous pose.

// load returns the scalar of 1, 2, 4 or 8 bytes at the start of b.
func load(b []byte, size int) uint64 {
	switch size {
	case 8:
		return binary.LittleEndian.Uint64(b)
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	case 2:
		return uint64(binary.LittleEndian.Uint16(b))
	}
	return uint64(b[0])
}

// store puts the low bytes of v at the start of b.
func store(b []byte, size int, v uint64) {
	switch size {
	case 8:
		binary.LittleEndian.PutUint64(b, v)
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(v))
	case 2:
		binary.LittleEndian.PutUint16(b, uint16(v))
	default:
		b[0] = byte(v)
	}
}

// zigzag maps the signed number in v's low bytes from 0, −1, 1… to 0, 1, 2…, so that a small number
// of either sign has zero high bytes.
func zigzag(v uint64, size int) uint64 {
	unused := uint(64-8*size) & 63
	signed := int64(v<<unused) >> unused
	return uint64(signed<<1 ^ signed>>63)
}

func unzigzag(v uint64) uint64 { return v>>1 ^ -(v & 1) }

// applyScalars advances rows and their slopes by one tick, given a residual for each scalar. It
// reports whether every Bool is then 0 or 1.
func applyScalars(layout ecs.Layout, rows, slopes []byte, residuals []uint64) bool {
	var bools uint64
	for at := 0; at < len(rows); residuals = residuals[len(layout):] {
		for i, part := range layout {
			size := part.Kind.Size()
			slope := load(slopes[at:], size) + unzigzag(residuals[i])
			value := load(rows[at:], size) + slope
			store(slopes[at:], size, slope)
			store(rows[at:], size, value)
			at += size
			if part.Kind == ecs.Bool {
				bools |= value
			}
		}
	}
	return byte(bools) <= 1
}

// applyWords is applyScalars for rows whose scalars all have 8 bytes.
func applyWords(rows, slopes []byte, residuals []uint64) {
	slopes = slopes[:len(rows):len(rows)]
	for i, residual := range residuals[:len(rows)/8] {
		last, row := slopes[8*i:8*i+8:8*i+8], rows[8*i:8*i+8:8*i+8]
		slope := binary.LittleEndian.Uint64(last) + unzigzag(residual)
		binary.LittleEndian.PutUint64(last, slope)
		binary.LittleEndian.PutUint64(row, binary.LittleEndian.Uint64(row)+slope)
	}
}

// planeBatch is the number of residuals that joinPlanes decodes at once.
const planeBatch = 8

// joinPlanes reassembles n residuals from count byte planes of n bytes each, least significant
// first, and stores them stride elements apart. It works in whole batches, so both slices need
// space for one extra batch. Values stored beyond the first n are garbage.
func joinPlanes(residuals []uint64, stride int, planes []byte, count, n int) {
	if count == 1 { // steady motion
		for i, b := range planes[:n] {
			residuals[i*stride] = uint64(b)
		}
		return
	}
	var words [8]uint64
	for i := 0; i < n; i += planeBatch {
		for plane := range words[:count] {
			at := plane*n + i
			words[plane] = binary.LittleEndian.Uint64(planes[at : at+8 : at+8])
		}
		// Transpose the 8×8 matrix of bytes by swapping 4×4 blocks, then 2×2 blocks, then single
		// bytes.
		const fours, twos, ones = 0x00000000ffffffff, 0x0000ffff0000ffff, 0x00ff00ff00ff00ff
		a, e := swapBits(words[0], words[4], 32, fours)
		c, g := swapBits(words[2], words[6], 32, fours)
		a, c = swapBits(a, c, 16, twos)
		e, g = swapBits(e, g, 16, twos)
		b, f := swapBits(words[1], words[5], 32, fours)
		d, h := swapBits(words[3], words[7], 32, fours)
		b, d = swapBits(b, d, 16, twos)
		f, h = swapBits(f, h, 16, twos)
		out := residuals[i*stride:]
		out[0], out[stride] = swapBits(a, b, 8, ones)
		out[2*stride], out[3*stride] = swapBits(c, d, 8, ones)
		out[4*stride], out[5*stride] = swapBits(e, f, 8, ones)
		out[6*stride], out[7*stride] = swapBits(g, h, 8, ones)
	}
}

// swapBits swaps the bits of b under mask with the bits of a under mask<<shift.
func swapBits(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
	differ := (a>>shift ^ b) & mask
	return a ^ differ<<shift, b ^ differ
}

// resized returns b with a new length, and zeros in any new bytes.
func resized(b []byte, length int) []byte {
	if length <= len(b) {
		return b[:length]
	}
	return append(b, make([]byte, length-len(b))...)
}
