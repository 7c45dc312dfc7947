package expand

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/formats/meshformat"
	"github.com/lsd/lsd/internal/formats/urdf"
	"github.com/lsd/lsd/pkg/fault"
)

const (
	// maxFoldersUp is how many folders above the file's a package is looked for in.
	maxFoldersUp = 8
	// renamedFoldersUp is how far above the file's folder its own package may start, as with PACKAGE/robots/arm/urdf.
	renamedFoldersUp = 3
)

// foundPackage is a package that a mesh was found in.
type foundPackage struct {
	name    string
	renamed bool // its folder has another name, so it is a guess
}

// findMesh returns the path of a shape's mesh file. If there is none, it reports that once.
func (x *expander) findMesh(l *link, shape urdf.Shape) string {
	found, known := x.meshes[shape.File]
	if known {
		return found
	}
	problem := func(format string, args ...any) *fault.Error {
		return x.robot.Errorf(shape.Line, "link %q: the mesh %s %s", l.Name, shape.File, fmt.Sprintf(format, args...))
	}
	found, err := x.search(strings.ReplaceAll(shape.File, `\`, "/"), problem)
	if err != nil {
		x.faults.Add(err)
	}
	x.meshes[shape.File] = found
	return found
}

// meshProblem makes a fault about the mesh that is being looked for.
type meshProblem func(format string, args ...any) *fault.Error

// search returns the path that a mesh's name stands for.
func (x *expander) search(name string, problem meshProblem) (string, *fault.Error) {
	if meshformat.Of(name) == meshformat.Unknown {
		return "", problem("is in a format that lsd does not read").Hintf("convert it to STL, OBJ, glTF or COLLADA")
	}
	scheme, rest, isURL := strings.Cut(name, "://")
	if !isURL {
		scheme, rest = "file", name
	}
	if unescaped, err := url.PathUnescape(rest); isURL && err == nil {
		rest = unescaped
	}
	folder := path.Dir(x.robot.File)
	paths := []string{path.Join(folder, rest)}
	hint := "looked for " + paths[0] + "; paths are relative to the URDF file"
	switch {
	case scheme == "package" || scheme == "model":
		return x.searchPackage(rest, problem)
	case scheme != "file":
		paths, hint = nil, "lsd reads only local files: download it, and write its path"
	case filepath.IsAbs(rest):
		paths, hint = []string{path.Clean(rest)}, "the path is absolute; write it relative to the URDF file"
	case strings.Contains(rest, "/"): // as from a package's root, where the URDF file is in a folder beside the meshes'
		paths = append(paths, path.Join(folder, "..", rest))
	}
	found, i := x.firstOf(paths)
	if i < 0 {
		return "", problem("is not found").Hintf("%s", hint)
	}
	return found, nil
}

// searchPackage returns the path that PACKAGE/PATH stands for.
func (x *expander) searchPackage(name string, problem meshProblem) (string, *fault.Error) {
	pkg, inside, _ := strings.Cut(name, "/")
	if given, ok := x.Packages[pkg]; ok {
		found, i := x.firstOf([]string{path.Join(given, inside)})
		if i < 0 {
			return "", problem("is not found").Hintf("looked for %s, as params.packages says", path.Join(given, inside))
		}
		return found, nil
	}
	// A folder above the file may hold the package. Failing that it may be the package, under another name.
	var named, renamed []string
	folder := path.Dir(x.robot.File)
	for range maxFoldersUp + 1 {
		named, renamed = append(named, path.Join(folder, name)), append(renamed, path.Join(folder, inside))
		folder = path.Join(folder, "..")
	}
	here := foundPackage{name: pkg}
	found, i := x.firstOf(named)
	if i < 0 {
		here.renamed = true
		found, i = x.firstOf(renamed[:renamedFoldersUp+1])
	}
	if i < 0 {
		return "", problem("is not found").Hintf("it is looked for from the URDF file's folder upwards; if it is elsewhere, give params: {packages: {%s: FOLDER}}", pkg)
	}
	root := path.Join(found, strings.Repeat("../", strings.Count(path.Clean(inside), "/")+1))
	other, taken := x.packageIn[root]
	if taken && other.name != pkg && (here.renamed || other.renamed) {
		missing := other.name
		if here.renamed {
			missing = pkg
		}
		return "", problem("would make %s the folder of two packages, %s and %s", root, other.name, pkg).
			Hintf("no folder is named %s; say where it is with params: {packages: {%[1]s: FOLDER}}", missing)
	}
	x.packageIn[root] = here
	if here.renamed {
		x.Warnings.Once("package "+pkg, problem("is in no folder named %s, so %s is taken for it", pkg, found).
			Hintf("say where the package is with params: {packages: {%s: FOLDER}}, even if it is %s", pkg, root))
	}
	return found, nil
}

// firstOf returns the first of some paths that exists, and its index or −1. Failing that, letter case may differ.
func (x *expander) firstOf(paths []string) (string, int) {
	for _, find := range []func(string) (string, bool){x.exactly, x.inAnyCase} {
		for i, candidate := range paths {
			if found, ok := find(candidate); ok {
				return found, i
			}
		}
	}
	return "", -1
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
