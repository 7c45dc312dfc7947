package trace

import "encoding/binary"

// A changed scalar is stored as its residual: how far it is from its last value
// plus its last change (its slope), with all three taken as unsigned integers
// that wrap. Between powers of two a float's bits are linear in its value, so
// steady motion leaves a residual of a bit or two. A pose that flies and spins
// takes 28 bytes this way, and 47 as an XOR with the last one. Being integer
// arithmetic, it is exact for every bit pattern.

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

// zigzag maps the signed number in v's low bytes to 0, 1, 2… for 0, −1, 1…, so
// that a small one of either sign has zeros on top.
func zigzag(v uint64, size int) uint64 {
	unused := uint(64-8*size) & 63
	signed := int64(v<<unused) >> unused
	return uint64(signed<<1 ^ signed>>63)
}

func unzigzag(v uint64) uint64 { return v>>1 ^ -(v & 1) }

// resized returns b with a new length, and zeros in any new bytes.
func resized(b []byte, length int) []byte {
	if length <= len(b) {
		return b[:length]
	}
	return append(b, make([]byte, length-len(b))...)
}
