package view

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"io"
	"regexp"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
	"github.com/lsd/lsd/pkg/trace"
)

// hostile is a name that would end a script and start an element.
const hostile = "</script><b>"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record plays a manifest to its end or its failure. files alternates between a file's name and its text.
func record(t testing.TB, registry runtime.Registry, name, manifest string, files ...string) Trace {
	t.Helper()
	run, err := replay.Plan{Project: testscene.Build(t, registry, manifest, files...).Project}.Load(t.Context(), replay.Options{Registry: registry, Workers: 1})
	must(t, err)
	defer run.World.Close()
	var file bytes.Buffer
	if err := run.Record(&file); run.World.Failure() == nil {
		must(t, err)
	}
	reader, err := trace.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(t, err)
	return Trace{name, reader}
}

// writtenPage is a page, together with the JSON decoded from it.
type writtenPage struct {
	html    []byte
	summary Summary
	pageData
}

func write(t testing.TB, registry runtime.Registry, req Request) (w writtenPage) {
	t.Helper()
	if req.Size == 0 {
		req.Size = DefaultSize
	}
	var page bytes.Buffer
	summary, err := Write(t.Context(), &page, req, replay.Options{Registry: registry, Workers: 1})
	must(t, err)
	if size := int64(page.Len()); size != summary.Bytes || size > req.Size {
		t.Fatalf("the page has %d bytes, is said to have %d, and may have %d", size, summary.Bytes, req.Size)
	}
	w.html, w.summary = page.Bytes(), summary

	_, data, _ := bytes.Cut(w.html, regexp.MustCompile(`<div id="data"[^>]*>`).Find(w.html))
	z, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(data[:bytes.IndexByte(data, '<')])))
	must(t, err)
	unpacked, err := io.ReadAll(z)
	must(t, err)
	length, n := binary.Uvarint(unpacked)
	must(t, json.Unmarshal(unpacked[n:][:length], &w.pageData))
	return w
}

// writeBuiltin calls write with the built-in systems.
func writeBuiltin(t testing.TB, size int64, traces ...Trace) writtenPage {
	t.Helper()
	return write(t, systems.Builtin(), Request{Traces: traces, Size: size})
}

// sharedPages holds the pages that take long to make, so that each browser does not make its own.
type sharedPages map[string]writtenPage

// get returns the page of a name, which it makes the first time.
func (pages sharedPages) get(name string, write func() writtenPage) writtenPage {
	if _, made := pages[name]; !made {
		pages[name] = write()
	}
	return pages[name]
}

// highlighted returns the names of the objects that the first finding highlights.
func (w writtenPage) highlighted() (names []string) {
	for _, object := range w.Findings[0].Objects {
		names = append(names, w.Objects[object])
	}
	return names
}
