package main

import (
	"strings"
	"testing"

	"github.com/lsd/lsd/examples/flock/game"
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/systems"
)

func TestTheGoldenTraceReplays(t *testing.T) {
	for _, flags := range [][]string{{"--scene", "."}, {}, {"--seek", "11s"}} {
		var out strings.Builder
		args := append([]string{"replay", "golden/flock.lsdt", "--strict"}, flags...)
		if status := cli.Run(t.Context(), systems.Builtin().With(game.Systems()...), args, &out, &out); status != 0 {
			t.Errorf("%v: exit status %d:\n%s", args, status, &out)
		}
	}
}
