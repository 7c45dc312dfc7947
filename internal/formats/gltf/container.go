package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io/fs"

	"github.com/lsd/lsd/internal/base/charset"
)

// The layout of a .glb file: a header, and then chunks that each start with a length and a type.
const (
	magic       = "glTF"
	headerBytes = 12
	chunkHeader = 8
	textChunk   = "JSON"
	binaryChunk = "BIN\x00"
)

// source is a file's JSON and binary chunk, and the folder that holds its external buffers.
type source struct {
	name   string
	folder fs.FS
	text   []byte // the JSON
	isGLB  bool   // the JSON came from a .glb chunk
	binary []byte // its binary chunk, or nil
}

// split finds the JSON and the binary chunk. It tells .glb from .gltf by the content, not by the name.
func (s *source) split(data []byte) error {
	switch {
	case len(data) > MaxBytes:
		return s.tooLarge("", "the file's bytes", MaxBytes)
	case bytes.HasPrefix(data, []byte(magic)):
		return s.splitChunks(data)
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return s.errorf("", "the file is a Git LFS pointer, not the model itself").Hintf("run git lfs pull")
	case bytes.HasPrefix(data, []byte("\x1f\x8b")), bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return s.errorf("", "the file is compressed; expected plain glTF").Hintf("unpack it first")
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		return s.errorf("", "the file is UTF-16, and glTF is always UTF-8").Hintf("save it as UTF-8")
	}
	s.text = charset.TrimBOM(data)
	if len(bytes.TrimSpace(s.text)) == 0 {
		return s.errorf("", "the file is empty")
	}
	return nil
}

func (s *source) splitChunks(data []byte) error {
	const damaged = "copy the file again, as binary"
	if len(data) < headerBytes+chunkHeader {
		return s.errorf("", "the file ends after %d bytes, inside its header", len(data)).Hintf(damaged)
	}
	version, length := binary.LittleEndian.Uint32(data[4:]), int64(binary.LittleEndian.Uint32(data[8:]))
	switch {
	case version != 2:
		return s.errorf("", "expected a binary glTF of version 2, found version %d", version)
	case length > int64(len(data)) || length < headerBytes+chunkHeader:
		return s.errorf("", "the header says %d bytes, and the file has %d", length, len(data)).Hintf(damaged)
	}
	for rest := data[headerBytes:length]; len(rest) > 0; s.isGLB = true {
		if len(rest) < chunkHeader || int64(binary.LittleEndian.Uint32(rest)) > int64(len(rest)-chunkHeader) {
			return s.errorf("", "the chunk at byte %d runs past the end of the file", int(length)-len(rest)).Hintf(damaged)
		}
		kind, end := string(rest[4:chunkHeader]), chunkHeader+int(binary.LittleEndian.Uint32(rest))
		switch content := rest[chunkHeader:end]; {
		case !s.isGLB && kind != textChunk:
			return s.errorf("", "expected JSON as the first chunk, found %q", kind)
		case !s.isGLB:
			s.text = bytes.TrimRight(content, "\x00") // some exporters pad with zeros
		case kind == binaryChunk && s.binary == nil:
			s.binary = content
		}
		rest = rest[end:]
	}
	return nil
}

// replacing returns the file with another value for one top-level key. The file's JSON must have been read.
func (s *source) replacing(key string, value json.RawMessage) []byte {
	var top map[string]json.RawMessage
	_ = json.Unmarshal(s.text, &top) // it is known to be an object
	top[key] = value
	text, _ := json.Marshal(top)
	if !s.isGLB {
		return text
	}
	data := binary.LittleEndian.AppendUint64([]byte(magic), 2)
	chunk := func(kind string, content []byte, pad byte) {
		padding := bytes.Repeat([]byte{pad}, -len(content)&3)
		data = binary.LittleEndian.AppendUint32(data, uint32(len(content)+len(padding)))
		data = append(append(append(data, kind...), content...), padding...)
	}
	chunk(textChunk, text, ' ')
	if s.binary != nil {
		chunk(binaryChunk, s.binary, 0)
	}
	binary.LittleEndian.PutUint32(data[8:], uint32(len(data)))
	return data
}
