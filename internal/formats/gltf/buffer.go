package gltf

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

type buffer struct {
	URI    string    `json:"uri"`
	Length jsonIndex `json:"byteLength"`
}

func (b buffer) embedded() bool { return len(b.URI) >= 5 && strings.EqualFold(b.URI[:5], "data:") }

func (r *reader) readBuffers(*Model) error {
	total := 0
	for i, entry := range r.Buffers {
		var b buffer
		place := indexPath("buffers", i)
		if err := r.decode(place, entry, &b); err != nil {
			return err
		}
		total += int(b.Length)
		if total > MaxBytes {
			return r.tooLarge(place+".byteLength", "the buffers' bytes", MaxBytes)
		}
		content, err := r.bufferBytes(place+".uri", b, i == 0)
		if err != nil {
			return err
		}
		if len(content) < int(b.Length) {
			return r.errorf(place+".byteLength", "expected %d bytes, and the buffer has %d", b.Length, len(content))
		}
		content = content[:b.Length]
		if b.URI != "" && !b.embedded() {
			content = append([]byte(nil), content...) // a copy, so that the rest of a longer file can be freed
		}
		r.buffers = append(r.buffers, content)
	}
	return nil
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
	r := &reader{source: source{name: name, folder: folder}}
	if err := r.split(data); err != nil {
		return nil, err
	}
	if err := r.readDocument(nil); err != nil {
		return nil, err
	}
	if err := r.readBuffers(nil); err != nil {
		return nil, err
	}
	changed := false
	for i, entry := range r.Buffers {
		var b buffer
		if json.Unmarshal(entry, &b) != nil || b.URI == "" || b.embedded() {
			continue
		}
		b.URI = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(r.buffers[i])
		changed = true
		r.Buffers[i], _ = json.Marshal(b) // cannot fail on a string and a number
	}
	if !changed {
		return data, nil
	}
	var top map[string]json.RawMessage
	if err := r.decode("", r.text, &top); err != nil {
		return nil, err
	}
	top["buffers"], _ = json.Marshal(r.Buffers) // cannot fail: all of it was parsed as JSON
	text, _ := json.Marshal(top)
	return r.withJSON(text), nil
}
