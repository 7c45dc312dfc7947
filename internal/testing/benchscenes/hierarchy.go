package benchscenes

// DeepHierarchy is a chain of boxes, each the parent of the next. The first is a kinematic body.
// The others are bodies of the given kind, or are its parts if that is empty.
func DeepHierarchy(depth int, kind string) Scene {
	b := newBuilder()
	parent := b.add("b", "box", nil, row{"body": "kinematic"})
	for range depth - 1 {
		child := b.add("b", "box", at(1.1, 0, 0), row{"body": kind, "collider": "box"})
		b.parents = append(b.parents, row{"oid": child, "parent": parent})
		parent = child
	}
	return b.finish(1, false)
}
