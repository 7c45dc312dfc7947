package gltf

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
)

// The extensions that change a model.
const (
	instancing = "EXT_mesh_gpu_instancing"
	pointers   = "KHR_animation_pointer"
	visibility = "KHR_node_visibility"
)

func changesModel(extension string) bool {
	return extension == instancing || extension == pointers || extension == visibility
}

// marker is the entry of extensionsUsed that turns those three on. Release 1 ignored them, and its
// traces embed files that must play as they did then. So a build marks the copy that it embeds.
const marker = "LSD_release_2"

// isHandled reports whether a file comes out right with an extension: it is honoured, or it only
// affects looks or adds metadata. Any other may change what exists, where it is or how it moves.
func isHandled(extension string) bool {
	// A name is a vendor's prefix, the part of glTF that is extended, and the feature.
	_, name, _ := strings.Cut(extension, "_")
	scope, _, _ := strings.Cut(name, "_")
	switch scope {
	case "materials", "texture", "lights", "lightmap", "packing", "techniques", "xmp":
		return true
	}
	switch extension {
	case marker, "KHR_mesh_quantization", "KHR_node_hoverability", "KHR_node_selectability", "MSFT_lod", "GODOT_single_root",
		"CESIUM_primitive_outline", "EXT_mesh_primitive_edge_visibility", "EXT_mesh_opacity_micromap",
		"EXT_mesh_manifold", "FB_ngon_encoding", "FB_geometry_metadata", "AGI_stk_metadata", "GRIFFEL_bim_data",
		"EXT_mesh_features", "EXT_instance_features", "EXT_structural_metadata", "EXT_feature_metadata":
		return true
	}
	return changesModel(extension)
}

// isCompression reports whether an extension compresses geometry. A file that does not require
// it has an uncompressed copy too.
func isCompression(extension string) bool {
	return extension == "KHR_draco_mesh_compression" || extension == "EXT_meshopt_compression" || extension == "KHR_meshopt_compression"
}

func (r *reader) checkRequired() error {
	for i, extension := range r.Required {
		if isHandled(extension) {
			continue
		}
		hint := "export it without that extension"
		if isCompression(extension) {
			hint = "export it with compression turned off"
		}
		return r.errorf(indexPath("extensionsRequired", i), "the file requires the extension %s, which lsd does not have", extension).Hintf("%s", hint)
	}
	return nil
}

// openIfMentioned reads a file's top level, if its JSON has one of some words. It returns nil
// otherwise, and for a bad file, which [Read] reports.
func openIfMentioned(name string, data []byte, words ...string) *reader {
	r := newReader(name, nil)
	mentioned := func(word string) bool { return bytes.Contains(r.text, []byte(`"`+word+`"`)) }
	if r.split(data) != nil || !slices.ContainsFunc(words, mentioned) || r.readDocument() != nil {
		return nil
	}
	return r
}

// Mark returns a file for which [Read] honours instancing, animation pointers and visibility. A
// file that has none of them, or is marked already, is returned as it is.
func Mark(data []byte) []byte {
	r := openIfMentioned("", data, instancing, pointers, visibility)
	if r == nil || r.marked {
		return data
	}
	used, _ := json.Marshal(append(r.Used, marker)) // cannot fail on strings
	return r.replacing("extensionsUsed", used)
}

// MarkedFor returns the extensions that marked honours and plain does not, if the two are the same file
// but for [Mark]. Otherwise it returns nil.
func MarkedFor(plain, marked []byte) []string {
	if !bytes.Contains(marked, []byte(marker)) || bytes.Equal(plain, marked) || !bytes.Equal(Mark(plain), marked) {
		return nil
	}
	return slices.DeleteFunc([]string{instancing, pointers, visibility}, func(name string) bool { return !bytes.Contains(plain, []byte(name)) })
}

// Warnings names the extensions of a file that matter and are not honoured. If its clips are
// played, it also names the first such target of an animation pointer.
func Warnings(name string, data []byte, played bool) (warnings []*fault.Error) {
	r := openIfMentioned(name, data, "extensionsUsed", pointers)
	if r == nil {
		return nil
	}
	for i, extension := range r.Used {
		if !isHandled(extension) && len(warnings) < fault.MaxListed {
			hint := "whatever it adds, moves or hides is left out; bake that into plain nodes and keys"
			if isCompression(extension) {
				hint = "the file's uncompressed geometry is read; if it has none, export it with compression turned off"
			}
			warnings = append(warnings, r.errorf(indexPath("extensionsUsed", i), "the extension %s is ignored", extension).Hintf("%s", hint))
		}
	}
	if !played {
		return warnings
	}
	if place, pointer := r.firstIgnoredPointer(); place != "" {
		warnings = append(warnings, r.errorf(place, "%s animates %q, which is not played", pointers, pointer).
			Hintf("only a node's translation, rotation, scale and visibility are played"))
	}
	return warnings
}
