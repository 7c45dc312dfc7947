package scene

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"

	"github.com/lsd/lsd/internal/table"
)

// metaLedger is the key of the [Ledger] in the metadata of [SceneFile].
const metaLedger = "lsd.ledger"

// Ledger is what a build wrote, so that a later one can tell those files from a user's.
type Ledger struct {
	Scene string            `json:"scene"` // its name
	Files map[string]string `json:"files"` // the SHA-256 of each but [SceneFile], by name
}

func ledgerOf(scene string, files []File) Ledger {
	l := Ledger{Scene: scene, Files: map[string]string{}}
	for _, f := range files {
		l.Files[f.Name] = fileSum(f.Data)
	}
	return l
}

func fileSum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// ReadLedger returns the ledger of the build in a folder, and false if it holds none.
func ReadLedger(folder fs.FS) (Ledger, bool) {
	t, err := table.Open(folder, SceneFile)
	if err != nil {
		return Ledger{}, false
	}
	defer t.Close()
	var l Ledger
	if json.Unmarshal([]byte(t.Meta(metaLedger)), &l) != nil {
		return Ledger{}, false
	}
	return l, true
}

// Wrote reports whether a file is one of the build's, unchanged.
func (l Ledger) Wrote(f File) bool {
	return f.Name == SceneFile && l.Files != nil || l.Files[f.Name] == fileSum(f.Data)
}
