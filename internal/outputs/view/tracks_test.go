package view

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/systems"
)

func TestATextIsNeverCutInsideANumber(t *testing.T) {
	const number = "-0.3125e-07"
	for kept := range len(number) {
		start := strings.Repeat("x", textLengthCap-kept-1) + "="
		expect(t, "the text", truncated(start+number), start+"…")
	}
}

func TestAnEventsVectorsAreWrittenAsVectors(t *testing.T) {
	tracks := writeBuiltin(t, 0, record(t, systems.Builtin(), "a", workshop)).Runs[0].Tracks
	text := tracks[slices.IndexFunc(tracks, func(each *track) bool { return each.Name == "contact_begin" })].Markers[0].Texts[0]
	if !regexp.MustCompile(`normal=\[-?0, -?0, -?1\]`).MatchString(text) || strings.Contains(text, "_x") {
		t.Errorf("the event reads %q", text)
	}
}

func TestThinningNamesTheBoundThatItMet(t *testing.T) {
	// The frames take over 32 MiB, and compress to next to nothing.
	table := "oid,vx,vy,vz\n"
	for i := range 500 {
		table += fmt.Sprintf("b%d,1,0,0\n", i)
	}
	steady := record(t, systems.Builtin(), "a", "rate: 1\nticks: 3000\nmembers: [{id: scene, objects: o.csv}, {id: motion, motion: o.csv}]", "o.csv", table)
	writeBuiltin(t, 2_000_000, steady).expectWarning(t, "thinned to the memory that a page of 2 MB may take: one tick in every")
}
