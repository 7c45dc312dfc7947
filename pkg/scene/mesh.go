package scene

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/formats/meshformat"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/mesh"
)

func builtinMeshes() []string {
	return []string{"box", "sphere", "capsule", "cylinder", "plane", mesh.None}
}

// meshFolder locates the mesh files that one table or one path port refers to.
type meshFolder struct {
	from  string                            // the file that their names are relative to
	read  func(name string) ([]byte, error) // reads a file by its relative name
	names map[string]string                 // the embedded name of each file read
}

// embedMeshes replaces each mesh name with its canonical form, and embeds the meshes that are files.
func (b *builder) embedMeshes(dr *tableBuilder) {
	meshes := dr.column("mesh")
	if len(meshes.Texts) != dr.length() { // the table has no mesh column
		return
	}
	read := func(name string) ([]byte, error) { return b.readFile(resolvePath(b.manifest.file, name)) }
	folder, canonical := &meshFolder{b.manifest.file, read, map[string]string{}}, map[string]string{}
	for _, row := range dr.rows {
		authored := meshes.Texts[row]
		name, known := canonical[authored]
		if !known {
			var problem *fault.Error
			name, problem = b.embedMesh(folder, authored)
			if problem != nil {
				dr.fail(int(row), problem)
			}
			canonical[authored] = name
		}
		meshes.Texts[row] = name
	}
}

// embedMesh embeds a mesh if it is a file, checks that it loads, and returns its canonical name.
func (b *builder) embedMesh(folder *meshFolder, authored string) (string, *fault.Error) {
	authored = strings.TrimSpace(authored)
	if lower := strings.ToLower(authored); slices.Contains(builtinMeshes(), lower) {
		return lower, nil
	}
	if table.IsMissing(authored) {
		return DefaultObject("").Mesh, nil
	}
	file, node, ok := splitMesh(authored)
	if !ok {
		return "", fault.New(fault.Scene, "mesh: expected a built-in mesh or an OBJ, STL, glTF or COLLADA file, found %q", authored).Suggest(authored, builtinMeshes())
	}
	file = resolvePath(".", file)
	name, known := folder.names[file]
	if !known {
		data, err := folder.read(file)
		if e, ok := errors.AsType[*fault.Error](err); ok && e.Code == fault.Limit {
			return "", meshFault(e, e.Place, file)
		} else if err != nil {
			return "", fault.New(fault.IO, "mesh: %w", err).Hintf("paths are relative to %s", folder.from)
		}
		if meshformat.Of(file) == meshformat.GLTF {
			buffers := funcFS(func(name string) ([]byte, error) { return folder.read(resolvePath(file, name)) })
			data, err = gltf.Pack(file, b.adoptGLTF(file, data, false), buffers)
			if err != nil {
				return "", meshFault(err, file, file)
			}
		}
		name = b.storeFile("meshes", path.Base(file), data)
		folder.names[file] = name
	}
	stored := name
	if node != "" {
		name += "#" + node
	}
	if err := b.meshes.check(name, stored, b.files[stored]); err != nil {
		return "", meshFault(err, stored, file)
	}
	return name, nil
}

// meshFault rewrites a fault inside a mesh file to use the file name that the user wrote.
// The caller sets its place to the row that names the mesh.
func meshFault(err error, stored, authored string) *fault.Error {
	cause := fault.From(err, fault.Scene)
	return fault.New(cause.Code, "mesh: %s%s: %s", authored, strings.TrimPrefix(cause.Place, stored), cause.Message).Hintf("%s", cause.Hint)
}

// splitMesh cuts file#Node at the first # that follows a mesh's extension, since
// folders, files and nodes may all have one in their names.
func splitMesh(authored string) (file, node string, ok bool) {
	for i := range len(authored) + 1 {
		if (i == len(authored) || authored[i] == '#') && meshformat.Of(authored[:i]) != meshformat.Unknown {
			return authored[:i], strings.TrimPrefix(authored[i:], "#"), true
		}
	}
	return "", "", false
}

// storeFile embeds a file in a folder under its base name, so that a bundle does not depend on
// paths. A different file with the same name, ignoring case, goes in a numbered folder.
func (b *builder) storeFile(folder, base string, data []byte) string {
	base = strings.NewReplacer(":", "_", "#", "_").Replace(base)
	name := path.Join(folder, base)
	for n := 2; ; n++ {
		holder, taken := b.fileByLowerName[strings.ToLower(name)]
		if !taken {
			b.files[name], b.fileByLowerName[strings.ToLower(name)] = data, name
			return name
		}
		if bytes.Equal(b.files[holder], data) {
			return holder
		}
		name = path.Join(folder, strconv.Itoa(n), base)
	}
}
