package play

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// filesOf returns the files on which a scene depends: those that its build read, and its programs' sources.
func filesOf(p *scene.Project) []string {
	files := append([]string{}, p.Reads...)
	for _, m := range p.Bundle.Members {
		if m.Program != nil {
			files = append(files, sourcesOf(m.Program)...)
		}
	}
	return files
}

// sourcesOf returns the executable and the script that a program's command names, with the files of
// the script's kind beside it, which it may import. Later words may name files that the program writes.
func sourcesOf(p *scene.Program) (files []string) {
	for i, word := range p.Command {
		if !filepath.IsAbs(word) {
			word = filepath.Join(p.Folder, word)
		}
		info, err := os.Stat(word)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if i == 0 {
			files = append(files, word)
		}
		if slices.Contains(sourceExtensions(), filepath.Ext(word)) {
			entries, _ := os.ReadDir(filepath.Dir(word)) // the script itself is watched in any case
			for _, entry := range entries {
				if filepath.Ext(entry.Name()) == filepath.Ext(word) {
					files = append(files, filepath.Join(filepath.Dir(word), entry.Name()))
				}
			}
			files = append(files, word)
		}
	}
	return files
}

func sourceExtensions() []string {
	return []string{".py", ".js", ".mjs", ".cjs", ".ts", ".lua", ".jl", ".rb", ".sh", ".go", ".c", ".cs", ".java", ".jar", ".dll"}
}

// filesIn returns the files that the faults of a build name. They may be new to the scene, or missing.
func filesIn(err error) (files []string) {
	var faults fault.List
	faults.Add(err)
	for _, e := range faults.Faults {
		if e.Place != "" {
			files = append(files, afterFileName.ReplaceAllString(e.Place, ""))
		}
		if missing, ok := errors.AsType[*fs.PathError](e); ok {
			files = append(files, missing.Path)
		}
	}
	return slices.DeleteFunc(files, isFolder) // such as the scene's own, in which the trace may be growing
}

// afterFileName matches the line, row or column at the end of a fault's place.
var afterFileName = regexp.MustCompile(`(:\d+|:? row \d+).*$`)
