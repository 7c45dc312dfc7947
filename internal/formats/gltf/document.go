package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

const exportAgain = "export the file again as glTF 2.0, or check it with a glTF validator"

// document is the top of the JSON. The entries of its lists are decoded one by
// one, so that an error can say which is at fault.
type document struct {
	Asset struct {
		Version    string `json:"version"`
		MinVersion string `json:"minVersion"`
	} `json:"asset"`
	Used       []string   `json:"extensionsUsed"`
	Required   []string   `json:"extensionsRequired"`
	Scene      *jsonIndex `json:"scene"`
	Scenes     rawList    `json:"scenes"`
	Nodes      rawList    `json:"nodes"`
	Meshes     rawList    `json:"meshes"`
	Materials  rawList    `json:"materials"`
	Accessors  rawList    `json:"accessors"`
	Views      rawList    `json:"bufferViews"`
	Buffers    rawList    `json:"buffers"`
	Animations rawList    `json:"animations"`
}

// jsonIndex is an index, a count or a size. glTF allows it to be written as 2.0 or 2e0.
type jsonIndex int

func (w *jsonIndex) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x < 0 || x > math.MaxInt32 || x != math.Floor(x) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.40s", text), Type: reflect.TypeFor[jsonIndex]()}
	}
	*w = jsonIndex(x)
	return nil
}

// jsonNumber is a float64 that refuses null, which is how JavaScript writes a NaN.
type jsonNumber float64

func (a *jsonNumber) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.40s", text), Type: reflect.TypeFor[jsonNumber]()}
	}
	*a = jsonNumber(x)
	return nil
}

// errTooLong is the error for a list with more than MaxEntries entries.
const errTooLong = tooLong("the entries of a list")

type tooLong string

func (t tooLong) Error() string { return string(t) }

// rawList is a JSON array of up to MaxEntries values that are not yet decoded.
type rawList []json.RawMessage

func (l *rawList) UnmarshalJSON(text []byte) error {
	refuse := func(found string) error {
		return &json.UnmarshalTypeError{Value: found, Type: reflect.TypeFor[rawList]()}
	}
	entries := json.NewDecoder(bytes.NewReader(text))
	if first, _ := entries.Token(); first != json.Delim('[') && first != nil {
		return refuse("a single value")
	}
	for *l = nil; entries.More(); {
		if len(*l) == MaxEntries {
			return errTooLong
		}
		var entry json.RawMessage
		if err := entries.Decode(&entry); err != nil {
			return err
		}
		*l = append(*l, entry)
	}
	return nil
}

func (r *reader) readDocument() error {
	// A glTF 1 file fails to decode, as it has objects where glTF 2 has lists. Its version
	// makes a clearer error, so check that first.
	err := r.decode("", r.text, &r.document)
	switch version := r.Asset.Version; {
	case version != "" && !strings.HasPrefix(version, "2."):
		return r.errorf("asset.version", "expected glTF 2.0, found version %q", version)
	case err != nil:
		return err
	case version == "":
		return r.errorf("asset.version", "expected the version of a glTF file, found none")
	case r.Asset.MinVersion != "" && r.Asset.MinVersion != "2.0":
		return r.errorf("asset.minVersion", "the file needs glTF %s, and lsd reads 2.0", r.Asset.MinVersion)
	}
	r.marked = slices.Contains(r.Used, marker) || slices.ContainsFunc(r.Required, changesModel) // release 1 refused the latter
	return r.checkRequired()
}

// indexPath returns the JSON path of an entry in a list, such as nodes[3].
func indexPath[I int | jsonIndex](path string, i I) string {
	return path + "[" + strconv.Itoa(int(i)) + "]"
}

// errorf returns a fault at a JSON path, or at the file for "".
func (s *source) errorf(path, format string, args ...any) *fault.Error {
	place := s.name
	if path != "" {
		place += ": " + path
	}
	return fault.New(fault.Scene, format, args...).At(place).Hintf(exportAgain)
}

func (s *source) tooLarge(path, what string, limit int) error {
	problem := s.errorf(path, "%s are past the limit of %d", what, limit).Hintf("simplify the model, or split it into several files")
	problem.Code = fault.Limit
	return problem
}

// decode reads the JSON value at a path.
func (s *source) decode(path string, text []byte, into any) error {
	err := json.Unmarshal(text, into)
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errTooLong):
		return s.tooLarge(path, err.Error(), MaxEntries)
	case errors.As(err, &syntax):
		line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
		return s.errorf(fmt.Sprint("line ", line), "the JSON is broken: %v", err)
	case errors.As(err, &mismatch):
		return s.errorf(strings.Trim(path+"."+mismatch.Field, "."), "expected %s, found %s", expected(mismatch.Type), mismatch.Value)
	}
	return s.errorf(path, "%v", err)
}

func expected(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int:
		return fmt.Sprint("a whole number from 0 to ", math.MaxInt32)
	case reflect.Float64:
		return "a number"
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text"
	case reflect.Slice:
		return "a list"
	}
	return "an object"
}

// checkIndex checks that an index is present and is less than count.
func (s *source) checkIndex(path string, index *jsonIndex, name string, count int) error {
	switch {
	case index == nil:
		return s.errorf(path, "expected an index into %s, found none", name)
	case int(*index) >= count:
		return s.errorf(path, "there is no %s; that list has %d entries", indexPath(name, *index), count)
	}
	return nil
}

// resolve decodes the list entry that an index refers to, and returns it with its JSON
// path. blank holds the defaults. The entry is cached, since a file may refer to a long
// entry any number of times.
func resolve[T any](r *reader, path string, index *jsonIndex, name string, entries rawList, blank T) (T, string, error) {
	if err := r.checkIndex(path, index, name, len(entries)); err != nil {
		return blank, "", err
	}
	place := indexPath(name, *index)
	if entry, known := r.resolved[place].(T); known {
		return entry, place, nil
	}
	err := r.decode(place, entries[*index], &blank)
	if err == nil {
		r.resolved[place] = blank
	}
	return blank, place, err
}
