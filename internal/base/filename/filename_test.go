package filename_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/lsd/lsd/internal/base/filename"
)

func TestInputsAreKnownByTheirExtensions(t *testing.T) {
	for _, c := range []struct {
		names  []string
		kind   string
		common bool
	}{
		{[]string{"a.yaml", "a.YML", "dir/a.json"}, "manifest", true},
		{[]string{"a.parquet", "a.arrow", "a.CSV", "a.tsv", "a.jsonl"}, "table", true},
		{[]string{"a.arrows", "a.feather", "a.ipc", "a.ndjson", "a.csv.gz", "a.tsv.zst", "a.jsonl.bz2"}, "table", false},
		{[]string{"", "csv", "a.xml", "a.lsdt", "a.gz", "a.csv/b"}, "", false},
	} {
		for _, name := range c.names {
			kind, common := filename.Kind(name), filename.IsCommonInput(name)
			if kind != c.kind || common != c.common {
				t.Errorf("%q: got %q and %v, want %q and %v", name, kind, common, c.kind, c.common)
			}
		}
	}
}

func TestSniffReadsOnlyRegularFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"yes", "no"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	isNotNo := func(r io.Reader) bool {
		data, _ := io.ReadAll(r) // a folder would give nothing, and so match
		return string(data) != "no"
	}
	for name, want := range map[string]bool{"yes": true, "no": false, "missing": false, ".": false} {
		if got := filename.Sniff(filepath.Join(dir, name), isNotNo); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
