package stream_test

import (
	"fmt"
	"log"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/render/stream"
)

// uploads stands for a renderer's vertex and index buffers.
type uploads struct{}

func (uploads) Write(g stream.Geometry) {
	fmt.Println("upload:", len(g.Vertices), "vertices and", len(g.Indices), "indices")
}

// Two boxes share one upload, a third finds no room, and a move dirties one transform.
func Example() {
	cube := mesh.Builtin("box", geom.UpZ)
	box, err := stream.NewMesh(stream.Surface{Positions: cube.Vertices, Triangles: cube.Triangles})
	if err != nil {
		log.Fatal(err)
	}
	s := stream.NewScene(stream.Capacity{Vertices: 1000, Indices: 3000, Clusters: 20, Instances: 2})
	if err := s.Attach(uploads{}); err != nil {
		log.Fatal(err)
	}
	at := func(x float64) stream.Matrix {
		return stream.PoseMatrix(geom.Pose{Position: geom.Vec3{X: x}, Rotation: geom.Identity()}, geom.Vec3{X: 1, Y: 1, Z: 1})
	}
	s.Add(box, at(0), stream.Material{})
	second, _ := s.Add(box, at(2), stream.Material{})
	_, added := s.Add(box, at(4), stream.Material{})
	fmt.Println("third added:", added)
	fmt.Println("new instances:", s.TakeDirty().Instances)

	s.SetTransform(second, at(3))
	fmt.Println("moved:", s.TakeDirty().Transforms)
	fmt.Println("nothing since:", s.TakeDirty().Empty())
	// Output:
	// upload: 24 vertices and 36 indices
	// third added: false
	// new instances: [{0 2}]
	// moved: [{1 2}]
	// nothing since: true
}
