package mesh

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"unicode"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
)

// A binary STL file has an 80-byte header and a facet count. Each facet then has a normal,
// three vertices and two attribute bytes.
const (
	stlCountOffset = 80
	stlHeaderSize  = 84
	stlFacetSize   = 50
	stlPointSize   = 12
)

// isBinarySTL reports whether the length of data matches its facet count, allowing padding
// shorter than a facet. ASCII text read as a count would need over 7 GB, so an ASCII file
// never matches. The header is no guide: a binary one may also start with "solid".
func isBinarySTL(data []byte) bool {
	return len(data) >= stlHeaderSize &&
		int64(binary.LittleEndian.Uint32(data[stlCountOffset:])) == int64(len(data)-stlHeaderSize)/stlFacetSize
}

func startsWithSolid(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) >= 5 && bytes.EqualFold(text[:5], []byte("solid"))
}

// readSTL parses a binary or an ASCII STL file.
func readSTL(name string, data []byte) (*Mesh, error) {
	if isBinarySTL(data) {
		return readBinarySTL(name, data)
	}
	content, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	content = bytes.TrimRight(content, "\x00\x1a")
	if startsWithSolid(content) && bytes.IndexByte(content, 0) < 0 {
		r := stlReader{lineReader: lineReader{name: name, rest: content}}
		return r.read()
	}
	if len(data) < stlHeaderSize || bytes.IndexByte(data, 0) < 0 {
		return nil, fault.New(fault.Scene, `expected "solid" or the header of a binary STL file, found %s`, quote(data)).
			At(name + ":1").Hintf("check that the file is STL, and is whole")
	}
	count := int64(binary.LittleEndian.Uint32(data[stlCountOffset:]))
	return nil, fault.New(fault.Scene, "the header counts %d triangles, which take %d bytes, and the file has %d",
		count, stlHeaderSize+count*stlFacetSize, len(data)).
		At(atByte(name, stlCountOffset)).Hintf("export the mesh again; the file was cut short, or copied as text")
}

func atByte(name string, offset int) string { return fmt.Sprintf("%s, byte %d", name, offset) }

// welder builds an indexed mesh from a triangle soup, by merging equal vertices.
type welder struct {
	mesh    Mesh
	indexes map[geom.Vec3]int32
}

func (s *welder) add(corners [3]geom.Vec3) {
	if s.indexes == nil {
		s.indexes = map[geom.Vec3]int32{}
	}
	var t [3]int32
	for i, p := range corners {
		index, ok := s.indexes[p]
		if !ok {
			index = int32(len(s.mesh.Vertices))
			s.indexes[p] = index
			s.mesh.Vertices = append(s.mesh.Vertices, p)
		}
		t[i] = index
	}
	s.mesh.Triangles = append(s.mesh.Triangles, t)
}

func readBinarySTL(name string, data []byte) (*Mesh, error) {
	if binary.LittleEndian.Uint32(data[stlCountOffset:]) > maxTriangles {
		return nil, exceeded("triangles in a mesh", maxTriangles).At(atByte(name, stlCountOffset))
	}
	var s welder
	for facet := stlHeaderSize; facet+stlFacetSize <= len(data); facet += stlFacetSize {
		var x [9]float64
		for i := range x {
			at := facet + stlPointSize + 4*i
			x[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[at:]))) + 0
			if !(math.Abs(x[i]) <= math.MaxFloat32) {
				return nil, fault.New(fault.Scene, "expected a finite coordinate, found %v", x[i]).
					At(atByte(name, at)).Hintf("repair the mesh and export it again")
			}
		}
		s.add([3]geom.Vec3{{X: x[0], Y: x[1], Z: x[2]}, {X: x[3], Y: x[4], Z: x[5]}, {X: x[6], Y: x[7], Z: x[8]}})
	}
	return &s.mesh, nil
}

// stlReader parses ASCII STL word by word, ignoring case. It keeps its first error in err,
// and accepts nothing after it.
type stlReader struct {
	lineReader
	word       []byte // the next word, once it has been peeked at
	restOfLine []byte // the rest of its line
	err        error
}

// peek returns the next word, or nil at the end.
func (r *stlReader) peek() []byte {
	for r.peekOnLine() == nil {
		var ok bool
		r.restOfLine, ok = r.nextLine()
		if !ok {
			return nil
		}
	}
	return r.word
}

// peekOnLine is like peek, but does not go past the current line.
func (r *stlReader) peekOnLine() []byte {
	if r.word == nil {
		r.word, r.restOfLine = firstWord(r.restOfLine)
	}
	return r.word
}

// firstWord splits off a line's first word, which is nil if there is none. Lines are split
// lazily because a whole file may be one line.
func firstWord(line []byte) (word, after []byte) {
	line = bytes.TrimLeftFunc(line, unicode.IsSpace)
	if end := bytes.IndexFunc(line, unicode.IsSpace); end >= 0 {
		return line[:end], line[end:]
	}
	if len(line) == 0 {
		return nil, nil
	}
	return line, nil
}

// accept takes the next word if it is the given one.
func (r *stlReader) accept(keyword string) bool {
	if r.err != nil || !bytes.EqualFold(r.peek(), []byte(keyword)) {
		return false
	}
	r.word = nil
	return true
}

func (r *stlReader) expect(keyword string) {
	if !r.accept(keyword) {
		r.unexpected(`"` + keyword + `"`)
	}
}

func (r *stlReader) unexpected(wanted string) {
	switch {
	case r.err != nil:
	case r.peek() == nil:
		r.err = r.fault("expected %s, found the end of the file", wanted).Hintf("export the mesh again; the file was cut short")
	default:
		r.err = r.fault("expected %s, found %s", wanted, quote(r.peek())).
			Hintf("a facet is: facet normal x y z, outer loop, three times vertex x y z, endloop, endfacet")
	}
}

// triple takes the next three words.
func (r *stlReader) triple() (words [3][]byte) {
	for i := range words {
		words[i] = r.peek()
		if words[i] == nil {
			r.unexpected("a number")
			break
		}
		r.word = nil
	}
	return words
}

// skipName skips a solid's name: the rest of the line, or up to "facet normal" in a file
// with no line breaks.
func (r *stlReader) skipName() {
	for ; r.peekOnLine() != nil; r.word = nil {
		if next, _ := firstWord(r.restOfLine); bytes.EqualFold(r.word, []byte("facet")) && bytes.EqualFold(next, []byte("normal")) {
			return
		}
	}
}

func (r *stlReader) read() (*Mesh, error) {
	var s welder
	for r.err == nil && r.peek() != nil {
		// Without line breaks, "solid" was skipped with the name before it.
		if !bytes.EqualFold(r.peek(), []byte("facet")) {
			r.expect("solid")
			r.skipName()
		}
		for r.accept("facet") {
			s.add(r.facet())
			if len(s.mesh.Triangles) > maxTriangles {
				return nil, r.exceeded("triangles in a mesh", maxTriangles)
			}
		}
		if !r.accept("endsolid") && (!r.accept("end") || !r.accept("solid")) {
			r.unexpected(`"facet" or "endsolid"`)
		}
		r.skipName()
	}
	if r.err != nil {
		return nil, r.err
	}
	return &s.mesh, nil
}

// facet reads what follows "facet". Its normal is often wrong, NaN or missing, and unused.
func (r *stlReader) facet() (corners [3]geom.Vec3) {
	if r.accept("normal") && !bytes.EqualFold(r.peek(), []byte("outer")) {
		r.triple()
	}
	r.expect("outer")
	r.expect("loop")
	for i := range corners {
		r.expect("vertex")
		if r.err != nil {
			break
		}
		words := r.triple()
		if r.err == nil {
			corners[i], r.err = r.point(words[:])
		}
	}
	r.expect("endloop")
	r.expect("endfacet")
	return corners
}

// point parses three words as x, y and z.
func (r *stlReader) point(words [][]byte) (geom.Vec3, error) {
	var p [3]float64
	for i := range p {
		var err error
		p[i], err = r.number(words[i])
		if err != nil {
			return geom.Vec3{}, err
		}
	}
	return geom.Vec3{X: p[0], Y: p[1], Z: p[2]}, nil
}
