package table

import "io/fs"

// OpenWithin is [Open] with bounds that a test can reach.
func OpenWithin(fsys fs.FS, path string, values, bytes int64) (*Table, error) {
	return openWithin(fsys, path, bounds{values, bytes})
}
