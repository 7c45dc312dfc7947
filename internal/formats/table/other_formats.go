package table

import (
	"bytes"
	"regexp"

	"github.com/lsd/lsd/internal/formats/table/text"
	"github.com/lsd/lsd/pkg/fault"
)

// refuseOtherFormats returns a fault that names the format of a file which is not a
// supported table, such as a workbook or a mesh. It returns nil for any other content.
func refuseOtherFormats(data []byte) error {
	if isMesh(data) {
		return text.FoundMesh()
	}
	const convert = "save the table as Parquet, Arrow, CSV or JSON"
	// A CSV header can start with ORC or PARE too, so check the magic bytes at the end as well.
	if bytes.HasPrefix(data, []byte("ORC")) && bytes.HasSuffix(data[:len(data)-1], []byte("\x03ORC")) {
		return fault.New(fault.Scene, "expected a table, found an ORC file").Hintf(convert)
	}
	if bytes.HasPrefix(data, []byte("PARE")) && bytes.HasSuffix(data, []byte("PARE")) {
		return fault.New(fault.Scene, "expected a table, found an encrypted Parquet file").Hintf("decrypt it with the tool that wrote it")
	}
	for _, f := range []struct{ magic, name, hint string }{
		{"PK\x03\x04", "a workbook or a zip archive", "save the sheet as CSV, or unpack the archive"},
		{"\xd0\xcf\x11\xe0", "a workbook", "save the sheet as CSV"},
		{"version https://git-lfs", "a Git LFS pointer to one", "run git lfs pull"},
		{"\xfd7zXZ\x00", "a file compressed with xz", "unpack it, or use gzip, bzip2 or Zstandard"},
		{"\x04\x22\x4d\x18", "a file compressed with LZ4", "unpack it, or use gzip, bzip2 or Zstandard"},
		{"FEA1\x00", "a Feather 1 file", "write it as Feather 2, which is Arrow"},
		{"Obj\x01", "an Avro file", convert},
		{"\x80\x04\x95", "a Python pickle", convert},
		{"\x80\x05\x95", "a Python pickle", convert},
		{"\x93NUMPY", "a NumPy array", convert},
		{"\x89HDF", "an HDF5 file", convert},
		{"SQLite format 3\x00", "an SQLite database", convert},
		{"<?xml", "XML", convert},
		{"<!DOCTYPE", "a web page", "download the file itself, not the page that shows it"},
		{"<!doctype", "a web page", "download the file itself, not the page that shows it"},
		{"<html", "a web page", "download the file itself, not the page that shows it"},
		{"<table", "HTML", convert},
	} {
		if bytes.HasPrefix(bytes.TrimLeft(data, "\r\n"), []byte(f.magic)) {
			return fault.New(fault.Scene, "expected a table, found %s", f.name).Hintf("%s", f.hint)
		}
	}
	return nil
}

// isMesh recognises the top of a .glb file, a text STL or an OBJ, whose lines
// would read as the rows of a table with one column.
func isMesh(data []byte) bool {
	const top = `\A(glTF\x02|\s*solid.*\s+facet normal |(\s*(#|mtllib |usemtl |[ogs] ).*\n)*\s*v( +[-+.\d]\S*){3})`
	return regexp.MustCompile(top).Match(data[:min(len(data), 1<<12)])
}
