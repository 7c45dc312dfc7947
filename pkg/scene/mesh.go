package scene

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

func builtinMeshes() []string { return []string{"box", "sphere", "capsule", "cylinder", "plane"} }

// meshFolder is where one table's or one path port's mesh files are.
type meshFolder struct {
	from  string                            // the file that their names are relative to
	read  func(name string) ([]byte, error) // of such a name
	names map[string]string                 // the embedded name of each file read
}

// embedMeshes spells each mesh canonically, and embeds those that are files.
func (b *builder) embedMeshes(sh *sheet) {
	meshes := sh.column("mesh")
	if len(meshes.Texts) != sh.source.Rows() { // the default alone
		return
	}
	read := func(name string) ([]byte, error) { return b.readFile(beside(b.manifest.file, name)) }
	folder, canonical := &meshFolder{b.manifest.file, read, map[string]string{}}, map[string]string{}
	for _, row := range sh.rows {
		authored := meshes.Texts[row]
		name, known := canonical[authored]
		if !known {
			var problem *fault.Error
			if name, problem = b.embedMesh(folder, authored); problem != nil {
				sh.fail(int(row), problem)
			}
			canonical[authored] = name
		}
		meshes.Texts[row] = name
	}
}

// embedMesh returns the canonical name of a mesh.
func (b *builder) embedMesh(folder *meshFolder, authored string) (string, *fault.Error) {
	authored = strings.TrimSpace(authored)
	if lower := strings.ToLower(authored); slices.Contains(builtinMeshes(), lower) {
		return lower, nil
	}
	file, node, ok := splitMesh(authored)
	if !ok {
		return "", fault.New(fault.Scene, "mesh: expected a built-in mesh or an OBJ, STL or glTF file, found %q", authored).Suggest(authored, builtinMeshes())
	}
	file = beside(".", file)
	name, known := folder.names[file]
	if !known {
		data, err := folder.read(file)
		if err != nil {
			return "", fault.New(fault.IO, "mesh: %w", err).Hintf("paths are relative to %s", folder.from)
		}
		if strings.EqualFold(path.Ext(file), ".gltf") {
			if data, err = folder.inlineBuffers(file, data); err != nil {
				return "", fault.New(fault.IO, "mesh: %w", err).Hintf("%s keeps its geometry in that file", file)
			}
		}
		name = b.storeMesh(path.Base(file), data)
		folder.names[file] = name
	}
	if node != "" {
		name += "#" + node
	}
	return name, nil
}

// splitMesh cuts file#Node at the first # that follows a mesh's extension, since
// folders, files and nodes may all have one in their names.
func splitMesh(authored string) (file, node string, ok bool) {
	for i := range len(authored) + 1 {
		if (i == len(authored) || authored[i] == '#') && slices.Contains([]string{".obj", ".stl", ".gltf", ".glb"}, strings.ToLower(path.Ext(authored[:i]))) {
			return authored[:i], strings.TrimPrefix(authored[i:], "#"), true
		}
	}
	return "", "", false
}

// storeMesh names a mesh file after its base name alone, so that a bundle holds
// no path. Another file with that name, in any case, goes in a numbered folder.
func (b *builder) storeMesh(base string, data []byte) string {
	base = strings.NewReplacer(":", "_", "#", "_").Replace(base)
	name := path.Join("meshes", base)
	for n := 2; ; n++ {
		holder, taken := b.meshCases[strings.ToLower(name)]
		if !taken {
			b.files[name], b.meshCases[strings.ToLower(name)] = data, name
			return name
		}
		if bytes.Equal(b.files[holder], data) {
			return holder
		}
		name = path.Join("meshes", strconv.Itoa(n), base)
	}
}

// inlineBuffers puts the buffers that a glTF file keeps in other files inside it,
// as data URIs. Any other file, sound or not, is returned as it is.
func (f *meshFolder) inlineBuffers(file string, data []byte) ([]byte, error) {
	var document map[string]json.RawMessage
	var buffers []map[string]json.RawMessage
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &document) != nil || json.Unmarshal(document["buffers"], &buffers) != nil {
		return data, nil
	}
	changed := false
	for _, buffer := range buffers {
		var uri string
		if json.Unmarshal(buffer["uri"], &uri) != nil || uri == "" || strings.HasPrefix(uri, "data:") {
			continue
		}
		if name, err := url.PathUnescape(uri); err == nil {
			uri = name
		}
		content, err := f.read(beside(file, uri))
		if err != nil {
			return nil, err
		}
		buffer["uri"], changed = []byte(`"data:application/octet-stream;base64,`+base64.StdEncoding.EncodeToString(content)+`"`), true
	}
	if !changed {
		return data, nil
	}
	var err error
	if document["buffers"], err = json.Marshal(buffers); err != nil {
		return nil, err
	}
	return json.Marshal(document)
}
