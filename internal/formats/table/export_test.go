package table

import "io/fs"

// OpenWithLimits is [Open] with limits that a test can reach.
func OpenWithLimits(fsys fs.FS, path string, values, bytes int64) (*Table, error) {
	return openWithLimits(fsys, path, folderLimits{values, bytes})
}
