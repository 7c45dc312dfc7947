// Package buildlist records the files that `lsd build` wrote, with their checksums. The
// list is stored inside the build, so that a later build can tell its own files from a
// user's, and never overwrites a file that was added or edited.
package buildlist

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"

	"github.com/lsd/lsd/internal/formats/table"
)

// A build stores its list as JSON in the metadata of File, under Key. Both names are in
// users' files, and must not change.
const (
	File = "scene.parquet"
	Key  = "lsd.ledger"
)

// List is what one build wrote.
type List struct {
	Scene string            `json:"scene"` // its name
	Files map[string]string `json:"files"` // the SHA-256 of every file except [File], by name
}

// New returns an empty list for a scene.
func New(scene string) List { return List{Scene: scene, Files: map[string]string{}} }

// Add records a file.
func (l List) Add(name string, data []byte) { l.Files[name] = checksum(data) }

func checksum(data []byte) string {
	checksum := sha256.Sum256(data)
	return hex.EncodeToString(checksum[:])
}

// Read returns the list of the build in a folder, or false if the folder has none.
func Read(folder fs.FS) (List, bool) {
	t, err := table.Open(folder, File)
	if err != nil {
		return List{}, false
	}
	defer t.Close()
	var l List
	if json.Unmarshal([]byte(t.Meta(Key)), &l) != nil {
		return List{}, false
	}
	return l, true
}

// Wrote reports whether a file is one of the build's, unchanged.
func (l List) Wrote(name string, data []byte) bool {
	return name == File && l.Files != nil || l.Files[name] == checksum(data)
}
