// Flock is lsd with the systems of a small game, in which hawks hunt birds.
package main

import (
	"github.com/lsd/lsd/examples/flock/game"
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
)

func main() { cli.Main(systems.Builtin().With(game.Systems()...)) }
