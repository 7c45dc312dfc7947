package play

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/pkg/scene"
)

// filesOf returns the files on which a scene depends: those that its build read, and its programs' sources.
func filesOf(p *scene.Project) []string {
	files := append([]string{}, p.Reads...)
	for _, m := range p.Bundle.Members {
		if m.Program != nil {
			files = append(files, sourcesOf(hostfs.Command{Words: m.Program.Command, Folder: m.Program.Folder})...)
		}
	}
	return files
}

// filesTried returns the files that might mend a failed build. They may be new to the scene, or missing.
func filesTried(log *hostfs.Log) []string {
	files := slices.DeleteFunc(log.Paths, isFolder) // such as the scene's own, in which the trace may be growing
	for _, command := range log.Commands {
		files = append(files, sourcesOf(command)...)
	}
	return files
}

// sourcesOf returns the executable and the script that a command names, with the files of the
// script's kind beside it, which it may import. Other words may name files that the program writes.
func sourcesOf(c hostfs.Command) (files []string) {
	for i, word := range c.Words {
		file := word
		if !filepath.IsAbs(word) {
			file = filepath.Join(c.Folder, word)
		}
		switch {
		case isFolder(file):
		case slices.Contains(sourceExtensions(), filepath.Ext(file)):
			files = append(files, file, kindOf(file))
			files = append(files, filesOfKind(kindOf(file))...)
		case i == 0:
			files = append(files, file)
		}
	}
	return files
}

func sourceExtensions() []string {
	return []string{".py", ".js", ".mjs", ".cjs", ".ts", ".lua", ".jl", ".rb", ".sh", ".go", ".c", ".cs", ".java", ".jar", ".dll"}
}

// kindOf returns a path such as src/*.py, which stands for the list of such files. Watching it
// notices a new one.
func kindOf(file string) string { return filepath.Join(filepath.Dir(file), "*"+filepath.Ext(file)) }

// filesOfKind lists the files for which a result of [kindOf] stands. Editors' hidden files are not among them.
func filesOfKind(kind string) (files []string) {
	entries, _ := os.ReadDir(filepath.Dir(kind)) // a folder that cannot be read has none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == filepath.Ext(kind) && !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, filepath.Join(filepath.Dir(kind), entry.Name()))
		}
	}
	return files
}
