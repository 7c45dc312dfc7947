package table

import (
	"cmp"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/pkg/fault"
)

// partition is a Hive partition: a column whose value is in a folder's name, as in mesh=box.
type partition struct{ name, value string }

func parsePartition(folder string) (partition, bool) {
	name, value, ok := strings.Cut(folder, "=")
	if value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL" {
		value = ""
	}
	return partition{unescape(name), unescape(value)}, ok && name != ""
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

func (p partition) addTo(source *column.Source) {
	source.Add(p.name, func() *column.Column {
		return &column.Column{Kind: column.Text, Len: source.Rows, Texts: slices.Repeat([]string{p.value}, source.Rows)}
	})
}

// pendingFile is a file that is still to be opened.
type pendingFile struct {
	path       string
	partitions []partition
}

// openFolder lists and measures every part before it reads any.
func (o *opener) openFolder() error {
	err := o.listFolder(o.root, nil, 0)
	for i := 0; err == nil && i < len(o.pending); i++ {
		err = o.open(o.pending[i])
	}
	return err
}

func (o *opener) list(path string, partitions []partition, depth int) error {
	info, err := fs.Stat(o.fsys, path)
	if err != nil {
		return fault.File("read", path, err)
	}
	if info.IsDir() {
		return o.listFolder(path, partitions, depth)
	}
	if !info.Mode().IsRegular() {
		return fault.New(fault.Scene, "expected a part file, found a pipe or a device").At(path).Hintf("move it out of the table's folder")
	}
	o.pending = append(o.pending, pendingFile{path, partitions})
	return o.chargeMemory(o.memorySize(path, info))
}

func (o *opener) listFolder(path string, partitions []partition, depth int) error {
	if depth > column.MaxDepth {
		return column.Exceeded("levels of folders", column.MaxDepth).At(path)
	}
	entries, err := fs.ReadDir(o.fsys, path)
	if err != nil {
		return fault.File("read", path, err)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	prefix := strings.TrimSuffix(path, "/") + "/"
	if path == "." {
		prefix = ""
	}
	for _, entry := range entries {
		name, inner := entry.Name(), partitions
		if err := refuseSpecialFolder(name, entries); err != nil {
			return err.At(path)
		}
		if p, ok := parsePartition(name); ok && !entry.Type().IsRegular() {
			inner = append(slices.Clip(partitions), p)
		} else if name[0] == '.' || name[0] == '_' { // _SUCCESS, _metadata, checksums
			continue
		}
		if entry.IsDir() && len(inner) == len(partitions) {
			o.unnamedFolder = cmp.Or(o.unnamedFolder, prefix+name)
		}
		o.visited++
		if o.visited > column.MaxParts {
			return column.Exceeded("part files and folders", column.MaxParts).At(path)
		}
		if err := o.list(prefix+name, inner, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// refuseSpecialFolder refuses a folder whose part files do not add up to its table: a
// Delta or Hudi table, or an unfinished Spark job.
func refuseSpecialFolder(name string, entries []fs.DirEntry) *fault.Error {
	finished := func(e fs.DirEntry) bool { return e.Name() == "_SUCCESS" }
	switch {
	case name == "_delta_log", name == ".hoodie":
		return fault.New(fault.Scene, "expected part files, found a Delta or Hudi table, which keeps its deleted rows").
			Hintf("export the table to Parquet")
	case name == "_temporary" && !slices.ContainsFunc(entries, finished):
		return fault.New(fault.Scene, "the folder has _temporary and no _SUCCESS, so the job that wrote it did not finish").
			Hintf("run the job again, or remove _temporary if every part is there")
	}
	return nil
}

// compareNatural compares names in natural order, so that part-2 comes before part-10.
func compareNatural(a, b string) int {
	const digits = "0123456789"
	for x, y := a, b; x != "" && y != ""; {
		restX, restY := strings.TrimLeft(x, digits), strings.TrimLeft(y, digits)
		if len(restX) == len(x) || len(restY) == len(y) {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		m, n := strings.TrimLeft(x[:len(x)-len(restX)], "0"), strings.TrimLeft(y[:len(y)-len(restY)], "0")
		if order := cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n)); order != 0 {
			return order
		}
		x, y = restX, restY
	}
	return cmp.Compare(a, b)
}

// checkParts refuses a folder whose files are not parts of one table.
func (o *opener) checkParts(path string) error {
	// Spark writes an empty file for a text part of no rows. Parquet and Arrow files always
	// have a schema, so an empty file among them is a failed write.
	if o.emptyPartErr != nil && (len(o.parts) == 0 || o.parts[0].Lines == nil) {
		return o.emptyPartErr
	}
	if len(o.parts) == 0 {
		return fault.New(fault.Scene, "expected part files in the folder, found none").At(path).
			Hintf("name a table's file, or the folder that its parts were written to")
	}
	const hint = "a folder is read as one table: move other files out of it, or name one file"
	first, rows := o.parts[0], 0
	for _, p := range o.parts {
		rows += p.Rows
		if rows > column.MaxRows {
			return column.Exceeded("rows", column.MaxRows).At(path)
		}
		if p.Format != first.Format {
			return fault.New(fault.Scene, "expected %s like %s, found %s", first.Format, first.name, p.Format).At(p.name).Hintf(hint)
		}
		if want, have := first.sortedNames(), p.sortedNames(); !p.Sparse && !slices.Equal(want, have) {
			return fault.New(fault.Scene, "expected the columns of %s, %q, found %q", first.name, want, have).At(p.name).Hintf(hint)
		}
	}
	return nil
}

func (p partFile) sortedNames() []string {
	var names []string
	for _, name := range p.Names {
		name = column.NormalizeName(name)
		if !isIndex(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
