package gltf

import (
	"slices"
	"strconv"
	"strings"
)

// target is what a channel animates.
type target struct {
	Node       *jsonIndex `json:"node"`
	Path       Path       `json:"path"`
	Extensions struct {
		Animation struct {
			Pointer string `json:"pointer"`
		} `json:"KHR_animation_pointer"`
	} `json:"extensions"`
}

// pointerPath is the path of a target that KHR_animation_pointer gives as a JSON pointer.
const pointerPath Path = "pointer"

// followPointer returns the node and the path that a JSON pointer such as /nodes/3/scale stands
// for. The node is nil if it points at anything that is not played.
func followPointer(pointer string) (*jsonIndex, Path) {
	rest, isNode := strings.CutPrefix(pointer, "/nodes/")
	digits, property, _ := strings.Cut(rest, "/")
	index, err := strconv.ParseUint(digits, 10, 31)
	if !isNode || err != nil || !slices.Contains([]Path{Translation, Rotation, Scale, Visible}, Path(property)) {
		return nil, ""
	}
	return new(jsonIndex(index)), Path(property)
}

// pointsAtLooks reports whether a JSON pointer leads into a material, a camera, or an extension
// that only affects looks, such as a light.
func pointsAtLooks(pointer string) bool {
	_, inside, _ := strings.Cut(pointer, "/extensions/")
	extension, _, _ := strings.Cut(inside, "/")
	return strings.HasPrefix(pointer, "/materials/") || strings.HasPrefix(pointer, "/cameras/") ||
		isHandled(extension) && !changesModel(extension)
}

// firstIgnoredPointer returns the first animation pointer that matters and is not played, with its
// JSON path. That is "" if there is none.
func (r *reader) firstIgnoredPointer() (place, pointer string) {
	for i, entry := range r.Animations {
		var animation struct {
			Channels []channel `json:"channels"`
		}
		if r.decode("", entry, &animation) != nil {
			continue // playing the clip reports it
		}
		for j, c := range animation.Channels {
			pointer := c.Target.Extensions.Animation.Pointer
			if node, _ := followPointer(pointer); c.Target.Path == pointerPath && node == nil && !pointsAtLooks(pointer) {
				return indexPath(indexPath("animations", i)+".channels", j), pointer
			}
		}
	}
	return "", ""
}
