package expand

import (
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/meshformat"
	"github.com/lsd/lsd/internal/formats/urdf"
)

// maxFoldersUp is how many folders above the file's a package is looked for in.
const maxFoldersUp = 8

// findMesh returns the path of a shape's mesh file, or reports that there is none.
func (x *expander) findMesh(l *link, shape urdf.Shape) string {
	fail := func(hint, problem string) string {
		if !x.warned["mesh "+shape.File] {
			x.warned["mesh "+shape.File] = true
			x.faults.Add(x.robot.Errorf(shape.Line, "link %q: the mesh %s %s", l.Name, shape.File, problem).Hintf("%s", hint))
		}
		return ""
	}
	if meshformat.Of(shape.File) == meshformat.Unknown {
		return fail("convert it to STL, OBJ, glTF or COLLADA", "is in a format that lsd does not read")
	}
	candidates, hint := x.candidates(strings.ReplaceAll(shape.File, `\`, "/"))
	for _, find := range []func(string) (string, bool){x.exactly, x.inAnyCase} {
		for _, candidate := range candidates {
			if found, ok := find(candidate); ok {
				return found
			}
		}
	}
	return fail(hint, "is not found")
}

// candidates returns the paths that a mesh's name may stand for, the likeliest first, and a hint for when none exists.
func (x *expander) candidates(name string) (paths []string, hint string) {
	folder := path.Dir(x.robot.File)
	scheme, rest, isURL := strings.Cut(name, "://")
	if !isURL {
		scheme, rest = "file", name
	}
	if unescaped, err := url.PathUnescape(rest); isURL && err == nil {
		rest = unescaped
	}
	switch scheme {
	case "file":
		if filepath.IsAbs(rest) {
			return []string{path.Clean(rest)}, "the path is absolute; write it relative to the URDF file"
		}
		paths = []string{path.Join(folder, rest)}
		if strings.Contains(rest, "/") { // as from a package's root, where the URDF file is in a folder beside the meshes'
			paths = append(paths, path.Join(folder, "..", rest))
		}
		return paths, "looked for " + paths[0] + "; paths are relative to the URDF file"
	case "package", "model":
	default:
		return nil, "lsd reads only local files: download it, and write its path"
	}
	pkg, inside, _ := strings.Cut(rest, "/")
	if given, ok := x.Packages[pkg]; ok {
		return []string{path.Join(given, inside)}, "looked for " + path.Join(given, inside) + ", as params.packages says"
	}
	// A folder above the file may hold the package. Failing that it may be the package, under another name.
	var renamed []string
	for range maxFoldersUp + 1 {
		paths, renamed = append(paths, path.Join(folder, rest)), append(renamed, path.Join(folder, inside))
		folder = path.Join(folder, "..")
	}
	return append(paths, renamed...), "it is looked for from the URDF file's folder upwards; if it is elsewhere, give params: {packages: {" + pkg + ": FOLDER}}"
}

func (x *expander) exactly(name string) (string, bool) {
	info, err := fs.Stat(x.FS, name)
	return name, err == nil && !info.IsDir()
}

// inAnyCase finds a file whose path differs only in letter case, as in a robot that was exported on Windows.
func (x *expander) inAnyCase(name string) (string, bool) {
	if _, err := fs.Stat(x.FS, name); err == nil || name == path.Dir(name) {
		return name, err == nil
	}
	folder, found := x.inAnyCase(path.Dir(name))
	if !found {
		return "", false
	}
	entries, _ := fs.ReadDir(x.FS, folder) // a folder that cannot be read holds no match
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), path.Base(name)) })
	if i < 0 {
		return "", false
	}
	return path.Join(folder, entries[i].Name()), true
}
