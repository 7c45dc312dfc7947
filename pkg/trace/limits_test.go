package trace

import (
	"bytes"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// allocated returns the bytes that do takes from the heap, in all.
func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHugeDeclaredSizesAreRefusedBeforeAllocation(t *testing.T) {
	member := func(text string) func(*forgery) {
		return func(f *forgery) { f.replace(kindHeader, `"members":[`, `"members":[`+text+`,`) }
	}
	table := func(id string, rows int) string {
		return `{"id":"` + id + `","tables":[{"port":"motion","rows":` + strconv.Itoa(rows) + `}]}`
	}
	for _, test := range []struct {
		code  fault.Code
		want  string
		forge func(*forgery)
	}{
		{fault.Limit, "values in the description", member(strings.Repeat("{},", maxJSONValues/2) + "{}")},
		{fault.Limit, "values in the description", member(strings.Repeat("0,", maxJSONValues) + "0")},
		{fault.Limit, "bytes of names and texts", member(`{"id":"` + strings.Repeat("a", maxJSONBytes) + `"}`)},
		{fault.Limit, "rows are all alike: found 67108864", member(table("a", scene.MaxRows))},
		{fault.Limit, "rows are all alike: found 1048577", member(table("a", maxAlikeRows-1) + "," + table("b", 2))},
		{fault.Limit, "bytes in a section of kind 'E'", func(f *forgery) { f.nth(kindEnding, 0).content = make([]byte, maxJSONBytes+1) }},
		{fault.Limit, "bytes in a section of kind 'K'", func(f *forgery) { f.nth(kindKey, 0).content = make([]byte, maxJSONBytes+1) }},
		{fault.Trace, "4398046511104 ticks cannot fit", func(f *forgery) { f.replace(kindEnding, `"tick":10`, `"tick":4398046511104`) }},
	} {
		f := staticTrace(t, Hashes)
		test.forge(f)
		data := f.bytes()
		var err error
		if took := allocated(func() { err = readThrough(data, true) }); took > uint64(2*len(data)+4*maxChunkBytes) {
			t.Errorf("%s: a file of %d bytes took %d", test.want, len(data), took)
		}
		wantError(t, err, test.code, test.want)
	}
}

func TestDamageIsNotReportedAsALimit(t *testing.T) {
	f := staticTrace(t, Hashes)
	f.nth(kindEnding, 0).content = make([]byte, maxJSONBytes+1)
	data := f.bytes()
	data[len(data)/2]++
	wantError(t, readThrough(data, true), fault.Trace, "does not match its checksum")
}

func TestCommasInStringsDoNotCountAsJSONValues(t *testing.T) {
	h := sampleHeader(t, Hashes, 1)
	h.Labels = []Label{{Key: `\"`, Value: strings.Repeat(",", maxJSONValues+1)}}
	_, err := openBytes(record(t, plan{header: h}).data)
	must(t, err)
}

func TestAWriterRefusesWhatAReaderWould(t *testing.T) {
	wide := &scene.Data{Port: "wide", Rows: 1}
	for i := range maxColumns + 1 {
		wide.Columns = append(wide.Columns, scene.Column{Name: strconv.Itoa(i), Type: scene.TypeInteger, Ints: []int64{0}})
	}
	flags := &scene.Data{Port: "flags", Rows: maxAlikeRows + 1, Columns: []scene.Column{{Name: "on", Type: scene.TypeBool, Bools: make([]bool, maxAlikeRows+1)}}}
	counts := &scene.Data{Port: "counts", Rows: flags.Rows, Columns: []scene.Column{{Name: "n", Type: scene.TypeInteger, Ints: make([]int64, flags.Rows)}}}
	for want, d := range map[string]*scene.Data{"columns in the table wide": wide, "all alike": flags, "": counts} {
		h := sampleHeader(t, Hashes, 1)
		h.Bundle.Members[0].Tables = append(h.Bundle.Members[0].Tables, d)
		if _, err := NewWriter(io.Discard, h); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		} else if d == wide && !strings.Contains(fault.From(err, fault.Limit).Hint, "several members") {
			t.Errorf("the hint of %v does not say how to record the table", err)
		}
	}
	h := sampleHeader(t, Hashes, 1)
	h.Labels = slices.Repeat([]Label{{}}, maxJSONValues/2)
	if _, err := NewWriter(&bytes.Buffer{}, h); err == nil || !strings.Contains(err.Error(), "values in the description") {
		t.Errorf("got %v", err)
	}
}
