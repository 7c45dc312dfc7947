package collide

// Cache is the axis that last separated a pair of shapes best. It saves a
// search, and settles near ties the way they went before, so it is state: the
// caller keeps one for each pair. Zero is empty, and any value is safe.
type Cache uint32

// A pair of boxes stores a number from 1 to 15, one of their fifteen axes.
// Otherwise the top bit is set, and below it lie whose face the axis was, then
// the direction as a side of a cube and two coordinates on that side.
const (
	cacheDirection = 1 << 31
	cacheOwnerBit  = 29
	cacheSideBit   = 26
	cacheGridBits  = 13
	cacheGridMask  = 1<<cacheGridBits - 1
	cacheGridZero  = cacheGridMask / 2
)

// owner says which shape's face gives a contact its normal.
type faceOwner uint32

const (
	noFace faceOwner = iota
	faceOfA
	faceOfB
)

// cacheOf packs a unit direction to within 2·10⁻⁴ radians.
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

// direction undoes cacheOf.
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
