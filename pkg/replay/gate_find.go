package replay

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/filename"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/trace"
)

// findTraces returns the traces at and under the given paths, sorted and without duplicates.
func findTraces(roots []string) ([]string, error) {
	if len(roots) == 0 {
		roots = []string{goldenFolder}
	}
	const hint = "record one with `lsd run SCENE -o golden/NAME.lsdt`"
	var paths []string
	for _, root := range roots {
		info, err := os.Stat(root)
		before := len(paths)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fault.File("read", root, err).Hintf("check the path, or %s", hint)
		case err == nil && !info.IsDir():
			paths = append(paths, filepath.Clean(root))
		case err == nil:
			paths, err = appendTraces(paths, root, map[string]bool{})
		}
		if err != nil {
			return nil, fault.File("read", root, err)
		}
		if len(paths) == before {
			return nil, fault.New(fault.Usage, "there is no golden trace here").At(root).Hintf(hint)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return strings.Compare(filepath.ToSlash(a), filepath.ToSlash(b)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(paths, func(path string) bool {
		id := filename.Canonical(path)
		again := seen[id]
		seen[id] = true
		return again
	}), nil
}

// appendTraces adds the traces under a folder. It follows symbolic links, but enters each folder
// only once.
func appendTraces(paths []string, dir string, seen map[string]bool) ([]string, error) {
	if seen[filename.Canonical(dir)] {
		return paths, nil
	}
	seen[filename.Canonical(dir)] = true
	entries, err := os.ReadDir(dir)
	for i := 0; err == nil && i < len(entries); i++ {
		path := filepath.Join(dir, entries[i].Name())
		if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
			paths, err = appendTraces(paths, path, seen)
		} else if strings.EqualFold(filepath.Ext(path), Extension) || isMisnamedTrace(path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// isMisnamedTrace reports whether a file is a trace without the trace extension, which the gate
// must not skip silently. Leftovers such as a.lsdt.bak and partial files do not count.
func isMisnamedTrace(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if strings.Contains(name, Extension) || strings.HasSuffix(name, ".partial") {
		return false
	}
	return filename.Sniff(path, trace.Sniff)
}
