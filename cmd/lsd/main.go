// Command lsd builds, plays, records and replays scenes with the built-in systems.
package main

import (
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
)

func main() { cli.Main(systems.Builtin()) }
