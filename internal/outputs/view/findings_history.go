package view

import (
	"fmt"
	"slices"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/state"
)

// recentCap is how many of a run's latest inputs a card lists, and how many events of one tick.
const recentCap = 6

// tickHistory is what led up to a tick in one run: the last inputs before it, and its own events.
type tickHistory struct {
	inputs [][]string
	events [][]string
	isSeen bool // the run has a frame of the tick, so its events are known
}

// recentInputs keeps the last few inputs of a run.
type recentInputs []replay.TimedInput

func (r *recentInputs) add(tick int64, in state.Input) {
	if len(in.Samples)+len(in.Commands) == 0 {
		return
	}
	kept := replay.TimedInput{Tick: tick, Input: state.Input{Samples: slices.Clone(in.Samples)}}
	for _, c := range in.Commands {
		kept.Commands = append(kept.Commands, state.Command{Name: c.Name, Payload: slices.Clone(c.Payload)})
	}
	*r = append((*r)[max(len(*r)+1-recentCap, 0):], kept)
}

// noteHistory keeps what led up to a tick. The frame is nil if the run has none of that tick.
func (pb *playback) noteHistory(tick int64, f *state.Frame) {
	p := tickHistory{inputs: report.Inputs("", pb.recent).Rows, isSeen: f != nil}
	if f != nil {
		count := 0
		for e := range f.Events() {
			count++
			if count <= recentCap {
				p.events = append(p.events, []string{e.Name, truncated(eventText(f.Bundle, e))})
			}
		}
		if count > recentCap {
			p.events = append(p.events, []string{fmt.Sprintf("The other %d are under “At this tick”.", count-recentCap)})
		}
	}
	pb.histories[tick] = p
}

// historySections lists what led up to a tick in some runs. What all of them have is listed once.
func historySections(tick int64, playbacks ...*playback) (sections []report.Section) {
	list := func(title string, rowsOf func(tickHistory) [][]string) {
		var all [][][]string
		for _, pb := range playbacks {
			p, reached := pb.histories[tick]
			if !reached {
				return
			}
			all = append(all, rowsOf(p))
		}
		if slices.EqualFunc(all[0], all[len(all)-1], slices.Equal) {
			if len(all) > 1 {
				title += ", in both runs"
			}
			sections = append(sections, report.Section{Title: title, Rows: all[0]})
			return
		}
		for i, rows := range all {
			if rows == nil {
				rows = [][]string{{"none"}}
			}
			sections = append(sections, report.Section{Title: title + ": " + playbacks[i].label, Rows: rows})
		}
	}
	list(report.InputsTitle, func(p tickHistory) [][]string { return p.inputs })
	list(fmt.Sprintf("Events at tick %d", tick), func(p tickHistory) [][]string {
		if !p.isSeen && len(playbacks) > 1 {
			return [][]string{{"not known: this run has no state of that tick"}}
		}
		return p.events
	})
	return sections
}
