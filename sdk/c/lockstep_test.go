//go:build unix

package c_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/cprogram"
)

const lockstep = "../../examples/lockstep/"

// playMatch joins two peers of examples/lockstep, each of which records on its own. It returns their logs.
func playMatch(f *folder, second string, secondStatus int) (logs [2][]string) {
	peers := [2]*process{f.command("good", "0", "good.lsdt"), f.command(second, "1", "second.lsdt")}
	var ends []*os.File
	for i, peer := range peers {
		reader, writer, err := os.Pipe()
		must(f.t, err)
		peer.Stdout, peers[1-i].Stdin = writer, reader
		ends = append(ends, reader, writer)
	}
	for _, peer := range peers {
		must(f.t, peer.Start())
	}
	for _, end := range ends {
		must(f.t, end.Close())
	}
	for i, status := range []int{0, secondStatus} {
		logs[i] = strings.Split(peers[i].wait(status).stderr.String(), "\n")
	}
	return logs
}

// hit is a line of the game's own log.
type hit struct {
	tick, unit int
	health     float64
}

// firstDifference finds a desync in the old way, by comparing the peers' logs.
func firstDifference(t *testing.T, logs [2][]string) (hits [2]hit) {
	line := 0
	for logs[0][line] == logs[1][line] {
		line++
	}
	for i, log := range logs {
		_, err := fmt.Sscanf(log[line], "tick %d: unit %d is hit, and has %g left", &hits[i].tick, &hits[i].unit, &hits[i].health)
		must(t, err)
	}
	return hits
}

func TestLockstep(t *testing.T) {
	t.Parallel()
	sources := []string{lockstep + "peer.c", lockstep + "game.c"}
	good := cprogram.Sanitized(t, "good", sources...)
	// shrink starts this one many times, which the sanitizers would make slow.
	buggy := cprogram.Compile(t, cprogram.Compiler(), "peer", append(sources, "-std=c99", "-DPLANTED_BUG")...)
	f := newFolder(t, good, buggy)
	manifest, err := os.ReadFile(lockstep + "scene.yaml")
	must(t, err)
	f.write("scene.yaml", string(manifest))

	playMatch(f, "good", 0)
	f.run(0, "lsd", "diff", "good.lsdt", "second.lsdt")

	hits := firstDifference(t, playMatch(f, "peer", 1))
	checkDiff(t, f, hits)
	checkShrink(t, f)
}

func checkDiff(t *testing.T, f *folder, hits [2]hit) {
	var diff struct {
		Divergence struct {
			Tick        int
			Systems     []string
			Differences []struct {
				Member, Oid, Field string
				Expected, Actual   float64
			}
		}
	}
	f.run(1, "lsd", "diff", "good.lsdt", "second.lsdt", "--json").reply(&diff)
	d := diff.Divergence
	if d.Tick != hits[0].tick || !slices.Equal(d.Systems, []string{"game/combat"}) || len(d.Differences) != 1 {
		t.Fatalf("diff found %+v, and the logs %+v", d, hits)
	}
	const logged = 1e-5 // the log has six digits
	value, unit := d.Differences[0], fmt.Sprintf("#%d", hits[0].unit)
	if value.Member != "units" || value.Oid != unit || value.Field != "health" ||
		math.Abs(value.Expected-hits[0].health) > logged || math.Abs(value.Actual-hits[1].health) > logged {
		t.Errorf("diff found %+v, and the logs %+v", value, hits)
	}
	f.run(1, "lsd", "diff", "good.lsdt", "second.lsdt").says("units/" + unit + " health")
}

func checkShrink(t *testing.T, f *folder) {
	commands := func(trace string) int {
		return strings.Count(f.export(trace, "--table", "inputs"), "game.order")
	}
	f.run(0, "lsd", "shrink", "second.lsdt", "--scene", ".", "-o", "small.lsdt")
	// The bug needs a unit on each side, and three levels of armour.
	const needed = 5
	if before, after := commands("second.lsdt"), commands("small.lsdt"); before < 50 || after < needed || after >= 10 {
		t.Errorf("shrink cut %d commands to %d", before, after)
	}
	f.run(1, "lsd", "replay", "small.lsdt", "--scene", ".").says(`fails again as recorded`)
}
