// Package gltftest writes small glTF files for tests.
package gltftest

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
)

// File is the buffer, views and accessors of a file. The zero value is empty.
type File struct {
	Buffer           []byte
	views, accessors []string
}

// View adds a buffer view of a slice of numbers, and returns its index. more is further JSON members.
func (f *File) View(numbers any, more ...string) int {
	data, err := binary.Append(nil, binary.LittleEndian, numbers)
	if err != nil {
		panic(err)
	}
	properties := fmt.Sprintf(`"buffer":0,"byteOffset":%d,"byteLength":%d`, len(f.Buffer), len(data))
	f.views = append(f.views, "{"+strings.Join(append(more, properties), ",")+"}")
	f.Buffer = append(append(f.Buffer, data...), make([]byte, -len(data)&3)...)
	return len(f.views) - 1
}

// Accessor adds an accessor with some JSON members, and returns its index.
func (f *File) Accessor(format string, args ...any) int {
	f.accessors = append(f.accessors, "{"+fmt.Sprintf(format, args...)+"}")
	return len(f.accessors) - 1
}

// Floats adds an accessor of elements of 1, 3 or 4 numbers, and returns its index.
func (f *File) Floats(width int, numbers ...float32) int {
	kind := [...]string{1: "SCALAR", 3: "VEC3", 4: "VEC4"}[width]
	return f.Accessor(`"bufferView":%d,"componentType":5126,"type":%q,"count":%d`, f.View(numbers), kind, len(numbers)/width)
}

// Box returns a mesh of a box between two corners.
func (f *File) Box(lo, hi [3]float32) string {
	var corners []float32
	for i := range 24 {
		corners = append(corners, [2][3]float32{lo, hi}[i/3>>(i%3)&1][i%3])
	}
	faces := []uint8{0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}
	return fmt.Sprintf(`{"primitives":[{"attributes":{"POSITION":%d},"indices":%d}]}`,
		f.Floats(3, corners...), f.Accessor(`"bufferView":%d,"componentType":5121,"type":"SCALAR","count":36`, f.View(faces)))
}

// Channel is the keys of one path of one node.
type Channel struct {
	Node                int
	Path, Interpolation string
	Times, Values       []float32
}

// Clip returns an animation.
func (f *File) Clip(name string, keys ...Channel) string {
	var channels, samplers []string
	for i, c := range keys {
		width := 3
		if c.Path == "rotation" {
			width = 4
		}
		channels = append(channels, fmt.Sprintf(`{"sampler":%d,"target":{"node":%d,"path":%q}}`, i, c.Node, c.Path))
		samplers = append(samplers, fmt.Sprintf(`{"input":%d,"output":%d,"interpolation":%q}`, f.Floats(1, c.Times...), f.Floats(width, c.Values...), c.Interpolation))
	}
	return fmt.Sprintf(`{"name":%q,"channels":[%s],"samplers":[%s]}`, name, strings.Join(channels, ","), strings.Join(samplers, ","))
}

// Linked returns a .gltf file with some JSON members, whose buffer is at a URI.
func (f *File) Linked(uri, properties string) string {
	return fmt.Sprintf(`{"asset":{"version":"2.0"},%s,"accessors":[%s],"bufferViews":[%s],"buffers":[{"uri":%q,"byteLength":%d}]}`,
		properties, strings.Join(f.accessors, ","), strings.Join(f.views, ","), uri, len(f.Buffer))
}

// Embedded returns a .gltf file that holds its buffer.
func (f *File) Embedded(properties string) string {
	return f.Linked("data:application/gltf-buffer;base64,"+base64.StdEncoding.EncodeToString(f.Buffer), properties)
}

// Binary returns a .glb file. Its buffer is at a URI, or for "" its binary chunk.
func (f *File) Binary(uri, properties string) string {
	text := strings.Replace(f.Linked(uri, properties), `"uri":"",`, "", 1)
	text += strings.Repeat(" ", -len(text)&3)
	word := func(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }
	chunks := word(len(text)) + "JSON" + text
	if uri == "" {
		chunks += word(len(f.Buffer)) + "BIN\x00" + string(f.Buffer)
	}
	return "glTF" + word(2) + word(12+len(chunks)) + chunks
}
