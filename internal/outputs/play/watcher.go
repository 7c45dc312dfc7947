package play

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/fault"
)

// settling is how long the files must have been left alone before a save counts as finished.
const settling = 60 * time.Millisecond

// watcher notices when a scene's files are saved. It watches their folders, because many editors
// save by renaming a new file over the old one, and because a file may not exist yet.
type watcher struct {
	events *fsnotify.Watcher
	quiet  *time.Timer // fires once the files have settled

	mu      sync.Mutex
	digests map[string]uint64 // of each file's content as it was last built, by absolute path
}

func newWatcher() (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fault.New(fault.IO, "cannot watch the scene's files: %w", err).Hintf("on Linux, raise fs.inotify.max_user_instances")
	}
	w := &watcher{events: events, quiet: time.NewTimer(time.Hour)}
	w.quiet.Stop()
	go w.listen()
	return w, nil
}

func (w *watcher) listen() {
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if w.concerns(event.Name) {
				w.quiet.Reset(settling)
			}
		case _, open := <-w.events.Errors: // events were lost, so any file may have changed
			if !open {
				return
			}
			w.quiet.Reset(settling)
		}
	}
}

// concerns reports whether a path is a watched file, one of a watched kind, a folder on the way to
// one, or inside a table that is a folder.
func (w *watcher) concerns(path string) bool {
	const separator = string(filepath.Separator)
	w.mu.Lock()
	defer w.mu.Unlock()
	for file := range w.digests {
		if file == kindOf(path) || strings.HasPrefix(file+separator, path+separator) || strings.HasPrefix(path, file+separator) {
			return true
		}
	}
	return false
}

// saved receives when some file may have changed.
func (w *watcher) saved() <-chan time.Time { return w.quiet.C }

// changed reports whether any file has another content than when it was last built.
func (w *watcher) changed() bool {
	_ = w.watchFolders() // a folder may have come or gone, and watch has reported those that cannot be watched
	now := map[string]uint64{}
	for file := range w.digests {
		now[file] = digest(file)
	}
	return !maps.Equal(now, w.digests)
}

// watch replaces the files that are watched by those of a build. One that has been written since the
// build began counts as changed.
func (w *watcher) watch(files []string, began time.Time) error {
	digests := map[string]uint64{}
	for _, file := range files {
		file, _ = filepath.Abs(filepath.FromSlash(file)) // without a working folder there would have been no build
		digests[file] = 0
		if target, err := filepath.EvalSymlinks(file); err == nil {
			digests[target] = 0
		}
	}
	w.mu.Lock()
	w.digests = digests
	w.mu.Unlock()
	err := w.watchFolders()
	for file := range maps.Clone(digests) {
		sum := digest(file)
		if info, err := os.Stat(file); err == nil && info.ModTime().After(began) && info.ModTime().Before(time.Now()) {
			sum++
			w.quiet.Reset(settling)
		}
		w.mu.Lock()
		digests[file] = sum
		w.mu.Unlock()
	}
	return err
}

// watchFolders watches the nearest folder that exists round each file, and no others.
func (w *watcher) watchFolders() (err error) {
	folders := map[string]bool{}
	for folder := range w.digests {
		for !isFolder(folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
		folders[folder] = true
	}
	for _, folder := range w.events.WatchList() {
		if !folders[folder] {
			_ = w.events.Remove(folder) // it fails only if the folder has gone
		}
	}
	for folder := range folders {
		err = cmp.Or(err, w.events.Add(folder))
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// digest hashes the content of a file, or of the files in a folder, or the names of the files of a
// kind. What cannot be read adds nothing.
func digest(path string) uint64 {
	if path == kindOf(path) {
		return xxh3.HashString(strings.Join(filesOfKind(path), "\n"))
	}
	sum := xxh3.New()
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(sum, io.MultiReader(strings.NewReader(name), file))
		return err
	})
	return sum.Sum64()
}

func (w *watcher) close() {
	_ = w.events.Close() // nothing more is read from it
	w.quiet.Stop()
}
