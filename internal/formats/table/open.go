package table

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/columnar"
	"github.com/lsd/lsd/internal/formats/table/text"
	"github.com/lsd/lsd/pkg/fault"
)

// Open opens a file, whose format is told from its content, or a folder of
// part files. The path is passed to fsys as it is.
func Open(fsys fs.FS, path string) (*Table, error) { return refuseRowErrors(OpenLenient(fsys, path)) }

// OpenLenient is like [Open], but leaves out a row that cannot be parsed. The caller
// reports [Table.RowErrors] together with the faults that it finds in cells. Bad rows make
// OpenLenient fail only if no good row is left.
func OpenLenient(fsys fs.FS, path string) (*Table, error) {
	return openWithLimits(fsys, path, folderLimits{values: column.MaxValues, bytes: column.MaxFolderBytes})
}

func openWithLimits(fsys fs.FS, path string, b folderLimits) (*Table, error) {
	o := &opener{fsys: fsys, root: path, limits: b}
	err := o.open(pendingFile{path: path})
	if err == nil {
		err = o.checkParts(path)
	}
	if err != nil || !slices.ContainsFunc(o.parts, func(p partFile) bool { return p.Rows > 0 }) {
		err = withRowErrors(o.parts, err)
	}
	if err != nil {
		for _, file := range o.files {
			_ = file.Close() // the first failure is the one to report
		}
		return nil, err
	}
	t := newTable(path, o.parts...)
	t.files, t.limits, t.unnamedFolder = o.files, b, o.unnamedFolder
	return t, nil
}

// opener holds the state of opening one file or folder.
type opener struct {
	fsys          fs.FS
	root          string
	limits        folderLimits
	pending       []pendingFile
	parts         []partFile
	files         []io.Closer // Parquet files, which stay open so that columns can be read lazily
	visited       int
	unnamedFolder string // the first subfolder that is not a partition
	memoryBytes   int64  // bytes
	emptyPartErr  error  // the fault of the first part file that is empty
}

func (o *opener) open(l pendingFile) error {
	path := l.path
	file, err := o.fsys.Open(path)
	if err != nil {
		return fault.File("read", path, err)
	}
	inUse := false
	defer func() {
		if !inUse {
			_ = file.Close() // only read from, so nothing can be lost
		}
	}()
	info, err := file.Stat()
	if err != nil {
		return fault.File("read", path, err)
	}
	if info.IsDir() && path == o.root {
		return o.openFolder()
	}
	var source *column.Source
	if section := parquetSection(file, info); section != nil {
		inUse = true
		o.files = append(o.files, file)
		source, err = columnar.Parquet(section)
	} else {
		source, err = readInMemory(path, file, info.Size())
	}
	if path != o.root && errors.Is(err, text.ErrEmpty) {
		o.emptyPartErr = cmp.Or(o.emptyPartErr, err)
		return nil
	}
	if err != nil {
		if e := fault.From(err, fault.Scene); e.Place == "" {
			return e.At(path)
		}
		return err
	}
	if len(source.Names) > column.MaxColumns {
		return column.Exceeded("columns", column.MaxColumns).At(path)
	}
	for _, p := range l.partitions {
		p.addTo(source)
	}
	o.parts = append(o.parts, partFile{Source: source, name: path})
	return o.chargeMemory(source.MemoryBytes)
}

// parquetSection returns a file's bytes if it is Parquet and can be read in place.
func parquetSection(file fs.File, info fs.FileInfo) *io.SectionReader {
	data, ok := file.(io.ReaderAt)
	if !ok || !info.Mode().IsRegular() {
		return nil
	}
	var head [len(parquetMagic) + 1]byte
	if _, err := data.ReadAt(head[:], 0); err != nil || !hasMagic(head[:], parquetMagic) {
		return nil
	}
	return io.NewSectionReader(data, 0, info.Size())
}

func readInMemory(path string, file io.Reader, size int64) (*column.Source, error) {
	data, err := readAll(file, size)
	if errors.As(err, new(*fault.Error)) {
		return nil, err
	} else if err != nil {
		return nil, fault.File("read", path, err)
	}
	data, err = decompress(data)
	if errors.As(err, new(*fault.Error)) {
		return nil, err
	} else if err != nil {
		return nil, fault.New(fault.Scene, "the compressed file is damaged or cut short: %w", err).Hintf("write or copy the file again")
	}
	return parse(path, data)
}

// readAll reads r to its end. size is the expected length in bytes.
func readAll(r io.Reader, size int64) ([]byte, error) {
	if size <= column.MaxBytes {
		var buffer bytes.Buffer
		buffer.Grow(int(max(size, 0)) + bytes.MinRead)
		if n, err := buffer.ReadFrom(io.LimitReader(r, column.MaxBytes+1)); n <= column.MaxBytes {
			return buffer.Bytes(), err
		}
	}
	return nil, column.Exceeded("bytes in a file that is not Parquet", column.MaxBytes).Hintf("write the table as Parquet")
}
