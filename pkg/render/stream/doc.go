// Package stream keeps the records of a scene whose meshes come and go, in a fixed
// capacity, for one consumer that draws them.
//
// Geometry goes to the consumer's [Sink] once, when a mesh is first placed, and is
// shared by all the instances of that mesh. Every other change is noted in a
// journal, which [Scene.TakeDirty] hands over. An add takes all that it needs or
// changes nothing. A Scene is for one goroutine at a time.
package stream
