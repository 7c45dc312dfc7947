package mesh_test

import (
	"fmt"
	"log"

	"github.com/lsd/lsd/pkg/mesh"
)

func ExampleRead() {
	tile, err := mesh.Read("tile.obj", []byte("v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(tile.Triangles), "triangles to", tile.Vertices[2])
	// Output: 2 triangles to {2 1 0}
}
