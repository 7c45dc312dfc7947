package gltf

import (
	"encoding/binary"
	"math"
)

// componentType is glTF's code for the type of an accessor's numbers.
type componentType = jsonIndex

const (
	signedByte    componentType = 5120
	unsignedByte  componentType = 5121
	signedShort   componentType = 5122
	unsignedShort componentType = 5123
	unsignedInt   componentType = 5125
	float         componentType = 5126
)

// sizeOf returns the size of one component in bytes, or 0 for an unknown code.
func sizeOf(c componentType) int {
	switch c {
	case signedByte, unsignedByte:
		return 1
	case signedShort, unsignedShort:
		return 2
	case unsignedInt, float:
		return 4
	}
	return 0
}

func isUnsigned(c componentType) bool {
	return c == unsignedByte || c == unsignedShort || c == unsignedInt
}

// readComponent decodes one component. A normalised integer is scaled so that its maximum is 1.
func readComponent(data []byte, c componentType, normalized bool) float64 {
	var x, largest float64
	switch c {
	case signedByte:
		x, largest = float64(int8(data[0])), math.MaxInt8
	case unsignedByte:
		x, largest = float64(data[0]), math.MaxUint8
	case signedShort:
		x, largest = float64(int16(binary.LittleEndian.Uint16(data))), math.MaxInt16
	case unsignedShort:
		x, largest = float64(binary.LittleEndian.Uint16(data)), math.MaxUint16
	case unsignedInt:
		x, largest = float64(binary.LittleEndian.Uint32(data)), math.MaxUint32
	default:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	}
	if normalized {
		return max(x/largest, -1)
	}
	return x
}

// viewRef locates an array of components in a buffer view.
type viewRef struct {
	View      *jsonIndex    `json:"bufferView"`
	Offset    jsonIndex     `json:"byteOffset"`
	Component componentType `json:"componentType"`
}

type sparse struct {
	Count   jsonIndex `json:"count"`
	Indices viewRef   `json:"indices"`
	Values  viewRef   `json:"values"`
}

type accessor struct {
	View       *jsonIndex    `json:"bufferView"`
	Offset     jsonIndex     `json:"byteOffset"`
	Component  componentType `json:"componentType"`
	Normalized bool          `json:"normalized"`
	Count      jsonIndex     `json:"count"`
	Type       string        `json:"type"`
	Sparse     *sparse       `json:"sparse"`
}

// accessorUse is the type that an accessor must have for one purpose.
type accessorUse struct {
	accessorType string
	width        int
	indices      bool // the components must be unsigned integers that are not normalised
}

func vec3Use() accessorUse     { return accessorUse{accessorType: "VEC3", width: 3} }
func rotationUse() accessorUse { return accessorUse{accessorType: "VEC4", width: 4} }
func indexUse() accessorUse    { return accessorUse{accessorType: "SCALAR", width: 1, indices: true} }
func scalarUse() accessorUse   { return accessorUse{accessorType: "SCALAR", width: 1} }

// planAccessor validates an accessor, charges its numbers to the limit, and returns its
// element count. path is the JSON path of the index that refers to it.
func (r *reader) planAccessor(path string, index *jsonIndex, u accessorUse) (int, error) {
	a, place, err := resolve(r, path, index, "accessors", r.Accessors, accessor{})
	switch {
	case err != nil:
		return 0, err
	case a.Type != u.accessorType:
		return 0, r.errorf(place+".type", "expected %s for %s, found %q", u.accessorType, path, a.Type)
	case sizeOf(a.Component) == 0:
		return 0, r.errorf(place+".componentType", "expected 5120 to 5123, 5125 or 5126, found %d", a.Component)
	case u.indices && (!isUnsigned(a.Component) || a.Normalized):
		return 0, r.errorf(place+".componentType", "expected plain unsigned integers for %s", path)
	case a.Count == 0:
		return 0, r.errorf(place+".count", "expected at least one element, found none")
	case a.View == nil && a.Count > MaxBlank:
		return 0, r.tooLarge(place+".count", "the elements of an accessor with no buffer view", MaxBlank)
	}
	if _, counted := r.decoded[*index]; counted {
		return int(a.Count), nil
	}
	r.decoded[*index] = nil
	numbers := int(a.Count) * u.width
	if a.Sparse != nil {
		numbers += int(min(a.Sparse.Count, a.Count)) * (1 + u.width)
	}
	return int(a.Count), r.charge(place, numbers)
}

// readAccessor is decodeAccessor for numbers that must all be finite.
func (r *reader) readAccessor(index jsonIndex, u accessorUse) ([]float64, error) {
	values, err := r.decodeAccessor(index, u)
	for i, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, r.notFinite(index, i/u.width)
		}
	}
	return values, err
}

func (r *reader) notFinite(index jsonIndex, element int) error {
	return r.errorf(indexPath("accessors", index), "element %d is not a finite number", element)
}

// decodeAccessor decodes an accessor that planAccessor has accepted. The result is cached,
// so the caller must not change it.
func (r *reader) decodeAccessor(index jsonIndex, u accessorUse) ([]float64, error) {
	values := r.decoded[index]
	a, place, err := resolve(r, "", &index, "accessors", r.Accessors, accessor{})
	switch {
	case err != nil || values != nil:
		return values, err
	case a.View != nil:
		values, err = r.readView(place, viewRef{a.View, a.Offset, a.Component}, int(a.Count), u.width, a.Normalized)
	default:
		values = make([]float64, int(a.Count)*u.width)
	}
	if err == nil && a.Sparse != nil {
		err = r.applySparse(place+".sparse", a, u.width, values)
	}
	if err != nil {
		return nil, err
	}
	r.decoded[index] = values
	return values, nil
}

// charge counts numbers that will be decoded, and fails past MaxNumbers.
func (r *reader) charge(path string, numbers int) error {
	r.numbers += numbers
	if r.numbers > MaxNumbers {
		return r.tooLarge(path, "the numbers in the file", MaxNumbers)
	}
	return nil
}

// readView reads count elements of width numbers each from a buffer view.
func (r *reader) readView(path string, from viewRef, count, width int, normalized bool) ([]float64, error) {
	type bufferView struct {
		Buffer *jsonIndex `json:"buffer"`
		Offset jsonIndex  `json:"byteOffset"`
		Length jsonIndex  `json:"byteLength"`
		Stride jsonIndex  `json:"byteStride"`
	}
	view, place, err := resolve(r, path+".bufferView", from.View, "bufferViews", r.Views, bufferView{})
	if err == nil {
		err = r.checkIndex(place+".buffer", view.Buffer, "buffers", len(r.buffers))
	}
	if err != nil {
		return nil, err
	}
	if err := r.buffers[*view.Buffer].err; err != nil {
		return nil, err
	}
	data, size := r.buffers[*view.Buffer].content, sizeOf(from.Component)
	stride := max(int(view.Stride), size*width)
	switch end := int(from.Offset) + (count-1)*stride + size*width; {
	case int(view.Offset+view.Length) > len(data):
		return nil, r.errorf(place, "it ends at byte %d, and its buffer has %d", view.Offset+view.Length, len(data))
	case view.Stride != 0 && int(view.Stride) < stride:
		return nil, r.errorf(place+".byteStride", "a stride of %d bytes is less than one element of %s, which has %d", view.Stride, path, stride)
	case end > int(view.Length):
		return nil, r.errorf(path, "its %d elements end at byte %d, and %s has %d", count, end, place, view.Length)
	}
	data = data[view.Offset+from.Offset:]
	values := make([]float64, count*width)
	for i := range values {
		values[i] = readComponent(data[i/width*stride+i%width*size:], from.Component, normalized)
	}
	return values, nil
}

// applySparse replaces the elements that a sparse accessor lists.
func (r *reader) applySparse(path string, a accessor, width int, values []float64) error {
	s := a.Sparse
	switch {
	case s.Count == 0 || s.Count > a.Count:
		return r.errorf(path+".count", "expected 1 to %d, found %d", a.Count, s.Count)
	case !isUnsigned(s.Indices.Component):
		return r.errorf(path+".indices.componentType", "expected 5121, 5123 or 5125, found %d", s.Indices.Component)
	}
	indices, err := r.readView(path+".indices", s.Indices, int(s.Count), 1, false)
	if err != nil {
		return err
	}
	patches, err := r.readView(path+".values", viewRef{s.Values.View, s.Values.Offset, a.Component}, int(s.Count), width, a.Normalized)
	if err != nil {
		return err
	}
	for i, index := range indices {
		if index >= float64(a.Count) || i > 0 && index <= indices[i-1] {
			return r.errorf(path+".indices", "expected rising indices below %d, found %.0f as number %d", a.Count, index, i)
		}
		copy(values[int(index)*width:], patches[i*width:(i+1)*width])
	}
	return nil
}
