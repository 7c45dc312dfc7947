// Package stream manages a scene whose meshes and instances are added and removed at run
// time, within a fixed capacity, for one renderer that draws them.
//
// A mesh's geometry is sent to the renderer's [Sink] once, when its first instance is added,
// and all its instances share it. Every other change is recorded as a dirty range in a
// journal, which [Scene.TakeDirty] drains. An add either allocates all that it needs or
// changes nothing. A Scene is not safe for concurrent use.
package stream
