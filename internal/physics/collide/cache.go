package collide

// Cache holds the last best separating axis of a pair of shapes. It saves a search, and it decides
// near ties the same way as before. So it affects results and is part of the simulation's state:
// the caller keeps one for each pair. Zero is an empty cache, and any value is safe.
type Cache uint32

// For two boxes, a Cache is the number of one of the fifteen SAT axes, from 1 to 15. For other
// pairs the top bit is set. The bits below it hold the faceOwner and then the direction, encoded as
// in a cube map: a side of the cube, and two coordinates on that side.
const (
	cacheDirection = 1 << 31
	cacheOwnerBit  = 29
	cacheSideBit   = 26
	cacheGridBits  = 13
	cacheGridMask  = 1<<cacheGridBits - 1
	cacheGridZero  = cacheGridMask / 2
)

// faceOwner says which shape has the reference face, whose normal is the contact's.
type faceOwner uint32

const (
	noFace faceOwner = iota
	faceOfA
	faceOfB
)

// packCache encodes a unit direction, to within 2·10⁻⁴ radians.
func packCache(direction vec, face faceOwner) Cache {
	i, p := dominantAxis(direction), toArray(direction)
	side, size := uint32(2*i), p[i]
	if size < 0 {
		side, size = side+1, -size
	}
	if !(size > 0.5 && size < 2) {
		return 0
	}
	u := uint32(float64(p[(i+1)%3]/size*cacheGridZero) + (cacheGridZero + 0.5))
	v := uint32(float64(p[(i+2)%3]/size*cacheGridZero) + (cacheGridZero + 0.5))
	return Cache(cacheDirection | uint32(face)<<cacheOwnerBit | side<<cacheSideBit | u<<cacheGridBits | v)
}

// unpack decodes what packCache encoded. It fails if the cache holds no direction.
func (c Cache) unpack() (direction vec, face faceOwner, ok bool) {
	side := int(c >> cacheSideBit & 7)
	if c&cacheDirection == 0 || side > 5 {
		return vec{}, noFace, false
	}
	var p [3]float64
	i := side / 2
	p[i] = float64((1 - 2*(side&1)) * cacheGridZero)
	p[(i+1)%3] = float64(int(c>>cacheGridBits&cacheGridMask) - cacheGridZero)
	p[(i+2)%3] = float64(int(c&cacheGridMask) - cacheGridZero)
	return unitOr(fromArray(p), vec{X: 1}), faceOwner(c >> cacheOwnerBit & 3), true
}
