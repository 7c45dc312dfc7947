package view

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/state"
)

func TestOnlyALivePageMayConnect(t *testing.T) {
	offline, err := newShell("scene")
	if err != nil {
		t.Fatal(err)
	}
	live, err := LivePage("ws://127.0.0.1:1")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"connect-src", "#banner"} {
		if strings.Contains(offline.before+offline.after, text) || !strings.Contains(live, text) {
			t.Errorf("%s must be in the live page alone", text)
		}
	}
}

func TestLargeFramesStayWithinTheirMemory(t *testing.T) {
	var h history
	cells := make([]float64, 50_000)
	for tick := range int64(500) {
		for i := range cells {
			cells[i] = float64(tick)
		}
		h.add(tick, cells, nil)
		if held := 8 * len(cells) * len(h.frames); held > maxLiveFrameBytes || h.frames[0].tick != 0 || lastOf(h.frames).tick != tick {
			t.Fatalf("at tick %d it holds %d bytes, of ticks %d to %d", tick, held, h.frames[0].tick, lastOf(h.frames).tick)
		}
	}
}

func TestRowsTakeTheSlotsOfThoseThatHaveGone(t *testing.T) {
	var present []fieldview.Key
	table := &pooledTable{name: "units", places: map[fieldview.Key]int{}, slots: make([]pooledSlot, 3), keys: func(*state.Frame) []fieldview.Key { return present }}
	pool := entityPool{tables: []*pooledTable{table}}
	for _, c := range []struct {
		rows       []int
		names      string
		overflowed bool
	}{
		{[]int{7}, "units/#7,,", false},
		{[]int{8}, "units/#7,units/#8,", false},
		{[]int{8, 9, 10}, "units/#10,units/#8,units/#9", false},
		{[]int{7, 8, 10}, "units/#10,units/#8,units/#7", false},
		{[]int{7, 8, 10, 11}, "units/#10,units/#8,units/#7", true},
	} {
		present = nil
		for _, row := range c.rows {
			present = append(present, fieldview.EntityKey(row))
		}
		pool.assign(nil)
		if got := strings.Join(pool.names(), ","); got != c.names || pool.overflowed != c.overflowed || len(table.places) > 3 {
			t.Errorf("with the rows %v, the slots are %s, and overflowed is %v", c.rows, got, pool.overflowed)
		}
	}
}

func TestPartsListenToTheWindowThroughTheirSession(t *testing.T) {
	scripts, _ := filepath.Glob("page/*.js")
	for _, script := range scripts {
		text, err := os.ReadFile(script)
		if err != nil {
			t.Fatal(err)
		}
		// A live page has no address, and its input outlives the sessions.
		exempt := slices.Contains([]string{"address.js", "live_input.js"}, filepath.Base(script))
		if !exempt && strings.Contains(string(text), " addEventListener(") {
			t.Errorf("%s has a listener that would outlive an edit; use session.listen", script)
		}
	}
}
