package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

type buffer struct {
	URI    string    `json:"uri"`
	Length jsonIndex `json:"byteLength"`
}

func (b buffer) embedded() bool { return len(b.URI) >= 5 && strings.EqualFold(b.URI[:5], "data:") }
func (b buffer) external() bool { return b.URI != "" && !b.embedded() }

// loadedBuffer is a buffer's bytes, or why it has none. That matters only if an accessor needs them:
// a buffer may hold nothing but images.
type loadedBuffer struct {
	buffer
	content []byte
	err     error
}

func (r *reader) readBuffers() error {
	total := 0
	r.buffers = make([]loadedBuffer, len(r.Buffers))
	for i, entry := range r.Buffers {
		b, place := &r.buffers[i], indexPath("buffers", i)
		if err := r.decode(place, entry, &b.buffer); err != nil {
			return err
		}
		total += int(b.Length)
		if total > MaxBytes {
			return r.tooLarge(place+".byteLength", "the buffers' bytes", MaxBytes)
		}
		b.content, b.err = r.loadBuffer(place, b.buffer, i == 0)
	}
	return nil
}

func (s *source) loadBuffer(place string, b buffer, first bool) ([]byte, error) {
	content, err := s.bufferBytes(place+".uri", b, first)
	switch {
	case err != nil:
		return nil, err
	case len(content) < int(b.Length):
		return nil, s.errorf(place+".byteLength", "expected %d bytes, and the buffer has %d", b.Length, len(content))
	case b.external():
		return bytes.Clone(content[:b.Length]), nil // a copy, so that the rest of a longer file can be freed
	}
	return content[:b.Length], nil
}

// bufferBytes returns a buffer's bytes. Only the first buffer may be a .glb's binary chunk.
func (s *source) bufferBytes(place string, b buffer, first bool) ([]byte, error) {
	switch {
	case b.URI == "" && first && s.binary != nil:
		return s.binary, nil
	case b.URI == "":
		return nil, s.errorf(place, "the buffer has no URI, and is not the binary chunk of a .glb")
	case !b.embedded():
		return s.readExternal(place, b.URI)
	}
	kind, text, _ := strings.Cut(b.URI, ",")
	if !strings.HasSuffix(strings.ToLower(kind), ";base64") {
		return nil, s.errorf(place, "expected a data URI in base64, found %.60q", kind)
	}
	content, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return nil, s.errorf(place, "the data URI is damaged: %v", err)
	}
	return content, nil
}

// readExternal reads a file in or below the model's folder. Any other URI is refused.
func (s *source) readExternal(place, uri string) ([]byte, error) {
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri // a bare % that the exporter did not escape
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if name == "." || !fs.ValidPath(name) || strings.ContainsAny(name, ":\x00") {
		return nil, s.errorf(place, "expected a file in the model's own folder or below it, found %.200q", uri).
			Hintf("put the buffer beside the model and name it by a relative path, or export one .glb")
	}
	content, err := []byte(nil), fs.ErrNotExist
	if s.folder != nil {
		content, err = fs.ReadFile(s.folder, name)
	}
	if err != nil {
		var known *fault.Error
		if !errors.As(err, &known) {
			known = fault.File("read", name, err)
		}
		return nil, fault.New(fault.IO, "%w", known).At(s.name+": "+place).
			Hintf("%s keeps its data in that file; put the two together", path.Base(s.name))
	}
	if len(content) > MaxBytes {
		return nil, s.tooLarge(place, "the buffer's bytes", MaxBytes)
	}
	return content, nil
}

// Pack makes a file self-contained, by embedding its external buffers as data URIs. A file
// with no external buffer is returned as it is.
func Pack(name string, data []byte, folder fs.FS) ([]byte, error) {
	r := newReader(name, folder)
	if err := r.open(data); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.buffers, func(b loadedBuffer) bool { return b.err != nil }) {
		// Find out now whether that buffer is needed, while the error can still say why it is missing.
		if _, err := Read(name, data, folder, false); err != nil {
			return nil, err
		}
	}
	changed := false
	for i, b := range r.buffers {
		if b.external() && b.err == nil {
			b.URI = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(b.content)
			r.Buffers[i], _ = json.Marshal(b.buffer) // cannot fail on a string and a number
			changed = true
		}
	}
	if !changed {
		return data, nil
	}
	list, _ := json.Marshal(r.Buffers) // cannot fail: all of it was parsed as JSON
	return r.replacing("buffers", list), nil
}
