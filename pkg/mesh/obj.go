package mesh

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/lsd/lsd/internal/formats/vertices"
	"github.com/lsd/lsd/pkg/geom"
)

// objFace holds the offset in objReader.corners at which a face ends, and the face's line.
type objFace struct {
	end, line   int
	startsPiece bool // an o or a g comes between it and the face before
}

// objReader parses OBJ. It triangulates only at the end, since a face may refer to a later vertex.
type objReader struct {
	lineReader
	mesh        Mesh
	words       [][]byte
	corners     []int32
	faces       []objFace
	endsInBreak bool // so the last line was not cut short
	inPiece     bool // a face has come since the last o or g
	limit       int  // on vertices, and on triangles

	notFinite map[int]int // the line of each vertex that no face may use
	cutAtNaN  bool        // the statement's comment starts inside a number such as 1.#QNAN

	dropped struct{ vertices, line int } // the highest vertex number in a face with no surface
}

// windowsNaN matches what follows "1.#" where an older Windows program prints a NaN or an infinity.
var windowsNaN = regexp.MustCompile(`^(IND|INF|QNAN|SNAN)`)

// readOBJ parses a Wavefront OBJ file with at most limit vertices and limit triangles.
func readOBJ(name string, data []byte, limit int) (objModel, error) {
	content, err := decode(name, data)
	if err != nil {
		return objModel{}, err
	}
	r := objReader{lineReader: lineReader{name: name, rest: content}, limit: limit, notFinite: map[int]int{}}
	r.endsInBreak = bytes.HasSuffix(content, []byte("\n"))
	r.reserve()
	for r.nextStatement() {
		switch keyword, args := r.words[0], r.words[1:]; string(keyword) {
		case "v":
			err = r.vertex(args)
		case "f", "fo":
			err = r.face(args)
		case "o", "g":
			r.inPiece = false
		case "vt", "vn", "vp", "vc", "vw", "s", "mg", "l", "p", "usemtl", "mtllib", "usemap", "maplib",
			"lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech", "stech",
			"cstype", "deg", "bmat", "step", "curv", "curv2", "parm", "end", "\x1a":
			// None of these adds to the surface.
		case "surf":
			err = r.fault("free-form surfaces are not read; expected polygons").Hintf("export the model as a polygon mesh")
		default:
			err = r.fault("expected an OBJ statement such as v or f, found %s", quote(keyword)).
				Hintf("check that the file is Wavefront OBJ; a comment starts with #")
		}
		if err != nil {
			return objModel{}, err
		}
	}
	return r.triangulate()
}

// reserve allocates the lists once, since growing them takes as long as parsing. A vertex
// and a face each need their letter, and at least eight bytes.
func (r *objReader) reserve() {
	atMost := func(letter string) int { return min(bytes.Count(r.rest, []byte(letter)), len(r.rest)/8, r.limit) }
	faces := atMost("f")
	r.mesh.Vertices = make([]geom.Vec3, 0, min(atMost("v"), faces))
	r.faces, r.corners = make([]objFace, 0, faces), make([]int32, 0, 3*faces)
}

// nextPlainLine reads the words of the next line in a single pass. It reads nothing and reports
// false if the line has a comment, a backslash, or anything but printable ASCII and spaces.
func (r *objReader) nextPlainLine() bool {
	text, words, start := r.rest, r.words, 0
	for i, c := range text {
		if c > '#' && c < '\x7f' && c != '\\' {
			continue
		}
		if c != ' ' && c != '\n' && c != '\r' || len(words) > maxFace {
			return false
		}
		if i > start {
			words = append(words, text[start:i])
		}
		start = i + 1
		if c != ' ' {
			r.words = words
			r.endLine(i)
			return true
		}
	}
	return false
}

// nextStatement reads the words of the next non-empty line. A trailing backslash continues
// the line, unless it is the end of a name such as a Windows path.
func (r *objReader) nextStatement() bool {
	r.words = r.words[:0]
	for {
		wasPlain := r.nextPlainLine()
		if wasPlain {
			if len(r.words) > 0 {
				r.cutAtNaN = false
				return true
			}
			continue
		}
		line, ok := r.nextLine()
		if !ok {
			return len(r.words) > 0
		}
		line, comment, _ := bytes.Cut(line, []byte("#"))
		r.cutAtNaN = bytes.HasSuffix(line, []byte("1.")) && windowsNaN.Match(comment)
		line, continued := bytes.CutSuffix(bytes.TrimSpace(line), []byte(`\`))
		for word := range bytes.FieldsSeq(line) {
			if len(r.words) > 1+maxFace { // enough to refuse it
				break
			}
			r.words = append(r.words, word)
		}
		if len(r.words) > 0 && (!continued || r.backslashEndsName()) {
			return true
		}
	}
}

// backslashEndsName reports whether continuing the line would swallow a vertex or a face.
func (r *objReader) backslashEndsName() bool {
	first := string(r.words[0])
	return first != "v" && first != "f" && (bytes.HasPrefix(r.rest, []byte("v ")) || bytes.HasPrefix(r.rest, []byte("f ")))
}

// vertex reads x, y and z. Other numbers may follow, such as a weight or a colour.
func (r *objReader) vertex(args [][]byte) error {
	var p [3]float64
	for i, word := range args {
		x, err := r.numberOrNaN(word)
		if err != nil {
			return err
		}
		if i < len(p) {
			p[i] = x
		}
	}
	if len(args) < 3 && r.cutAtNaN {
		p[0] = math.NaN()
	} else if len(args) < 3 {
		return r.fault("expected 3 coordinates after v, found %d", len(args)).Hintf("write a vertex as: v x y z")
	}
	if len(r.mesh.Vertices) == r.limit {
		return r.exceeded("vertices in a mesh", r.limit)
	}
	vertex := geom.Vec3{X: p[0], Y: p[1], Z: p[2]}
	if !vertices.IsFinite(vertex) {
		r.notFinite[len(r.mesh.Vertices)] = r.line
	}
	r.mesh.Vertices = append(r.mesh.Vertices, vertex)
	return nil
}

// face reads corners of the forms v, v/vt, v//vn and v/vt/vn.
func (r *objReader) face(args [][]byte) error {
	switch {
	case len(args) < 3 && len(r.rest) == 0 && !r.endsInBreak:
		return r.fault("expected at least 3 corners after f, found %d", len(args)).Hintf("remove the face, or export the mesh again if the file was cut short")
	case len(args) > maxFace:
		return r.exceeded("corners in a face", maxFace)
	case len(r.corners)+len(args)-2*(len(r.faces)+1) > r.limit:
		return r.exceeded("triangles in a mesh", r.limit)
	}
	for _, word := range args {
		index, ok := vertexNumber(word)
		switch count := int64(len(r.mesh.Vertices)); {
		case !ok:
			return r.fault("expected a vertex number, found %s", quote(word)).Hintf("write a corner as v, v/vt, v//vn or v/vt/vn, in whole numbers")
		case index == 0:
			return r.fault("the face uses vertex 0").Hintf("OBJ counts vertices from 1")
		case index < -count:
			return r.fault("the face uses vertex %d, and only %d come before it", index, count).Hintf("a negative number counts back from the last vertex, which is -1")
		case index < 0:
			index += count + 1
		}
		r.corners = append(r.corners, int32(index-1))
	}
	if len(args) < 3 { // a point or a line, which has no surface
		first := len(r.corners) - len(args)
		for _, corner := range r.corners[first:] {
			if int(corner) >= r.dropped.vertices {
				r.dropped.vertices, r.dropped.line = int(corner)+1, r.line
			}
		}
		r.corners = r.corners[:first]
		return nil
	}
	r.faces = append(r.faces, objFace{len(r.corners), r.line, !r.inPiece})
	r.inPiece = true
	return nil
}

// vertexNumber returns the first number of a face's corner, and reports whether the corner is well formed.
func vertexNumber(word []byte) (int64, bool) {
	const safeDigits = 9 // that cannot overflow an int32
	index, rest := leadingDigits(word, 0)
	if digits := len(word) - len(rest); digits == 0 || digits > safeDigits || len(rest) > 0 && rest[0] != '/' {
		first, _, _ := bytes.Cut(word, []byte("/"))
		signed, err := strconv.ParseInt(string(first), 10, 32)
		if err != nil {
			return 0, false
		}
		index, rest = signed, word[len(first):]
	}
	slashes := 0
	for _, c := range rest {
		if c == '/' {
			slashes++
		} else if c != '-' && (c < '0' || c > '9') {
			return 0, false
		}
	}
	return index, slashes <= 2
}

func (r *objReader) noSuchVertex(number int) error {
	return r.fault("the face uses vertex %d, and the file has %d", number, len(r.mesh.Vertices)).
		Hintf("export the mesh again; the file may have been cut short")
}

// checkCorners checks that the vertices of the face on the current line exist and are finite.
func (r *objReader) checkCorners(polygon []int32) error {
	if last := int(slices.Max(polygon)); last >= len(r.mesh.Vertices) {
		return r.noSuchVertex(last + 1)
	}
	for _, corner := range polygon {
		if line, bad := r.notFinite[int(corner)]; bad {
			faceLine := r.line
			r.line = line
			return r.fault("expected finite coordinates, because the face on line %d uses this vertex", faceLine).Hintf("repair the mesh and export it again")
		}
	}
	return nil
}

func (r *objReader) triangulate() (objModel, error) {
	if r.dropped.vertices > len(r.mesh.Vertices) {
		r.line = r.dropped.line
		return objModel{}, r.noSuchVertex(r.dropped.vertices)
	}
	r.mesh.Triangles = make([][3]int32, 0, len(r.corners)-2*len(r.faces))
	triangulator := triangulator{mesh: &r.mesh, budget: cuttingBudget + cuttingPerCorner*int64(len(r.corners))}
	model, start := objModel{Mesh: &r.mesh}, 0
	var firsts []int // the first triangle of each piece
	for _, f := range r.faces {
		polygon := r.corners[start:f.end]
		start, r.line = f.end, f.line
		if f.startsPiece {
			firsts, model.errs = append(firsts, len(r.mesh.Triangles)), append(model.errs, nil)
		}
		pieceErr := &model.errs[len(firsts)-1]
		if *pieceErr == nil {
			*pieceErr = r.checkCorners(polygon)
		}
		if *pieceErr != nil {
			continue
		}
		withinBudget := triangulator.triangulate(polygon)
		if !withinBudget {
			return objModel{}, tooIntricate(polygon).At(r.place())
		}
	}
	vertices.MakeFinite(r.mesh.Vertices, r.mesh.Triangles)
	for i, end := range append(firsts, len(r.mesh.Triangles))[1:] {
		model.pieces = append(model.pieces, r.mesh.Triangles[firsts[i]:end])
	}
	return model, nil
}
