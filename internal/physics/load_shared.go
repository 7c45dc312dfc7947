package physics

import (
	"bytes"
	goruntime "runtime"
	"sync"
	"weak"

	"github.com/lsd/lsd/internal/physics/collide"
)

// shapesInUse is shared by all worlds of the process. It affects no result, because a shape is
// immutable, and follows from its key and its file alone.
var shapesInUse = sharedShapes{shapes: map[shapeKey]sharedShape{}}

// sharedShapes lets worlds share their hulls and triangle meshes. It holds them weakly, so a shape
// is freed with the last world that uses it. It is safe for concurrent use.
type sharedShapes struct {
	mu     sync.Mutex
	shapes map[shapeKey]sharedShape
}

// sharedShape is a shape and the file that it was built from. Two scenes may each have a file of the same name.
type sharedShape struct {
	file  []byte
	shape weak.Pointer[collide.Shape]
}

// get returns the shape of a key, whose mesh is in the given file. It calls build if no world has
// that shape. Worlds that load at the same time wait for the first, and so build it only once.
func (s *sharedShapes) get(key shapeKey, file []byte, build func(shapeKey) (*collide.Shape, error)) (*collide.Shape, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.shapes[key]
	if shape := known.shape.Value(); shape != nil && bytes.Equal(known.file, file) {
		return shape, nil
	}
	shape, err := build(key)
	if err != nil {
		return nil, err
	}
	s.shapes[key] = sharedShape{file, weak.Make(shape)}
	goruntime.AddCleanup(shape, s.forgetIfFreed, key)
	return shape, nil
}

// forgetIfFreed lets go of a key's file, unless a newer shape has taken the key.
func (s *sharedShapes) forgetIfFreed(key shapeKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shapes[key].shape.Value() == nil {
		delete(s.shapes, key)
	}
}
