package state_test

import (
	"fmt"

	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// A frame describes itself, so it can be shown without the systems that made it.
func ExampleFrame() {
	frame := sample() // from a world or from a trace
	const row = scene.Row(1)
	fmt.Println(frame.Bundle.OID(row))
	for i, field := range frame.Schema.Fields {
		if field.Extent == state.PerObject && frame.Has(i, int(row)) {
			fmt.Println(field.FullName(), frame.Value(i, int(row)))
		}
	}
	// Output:
	// crate
	// game.ammo 6
	// scene.alive false
	// scene.position [0, 0, 0.5]
	// scene.rotation [1, 0, 0, 0]
}

func ExampleRead() {
	ammo, err := state.Read[int32](sample(), "game", "ammo")
	fmt.Println(ammo, err)
	// Output: [0 6] <nil>
}
