package program

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

type actionDecl struct {
	Name string           `json:"name"`
	Kind state.ActionKind `json:"kind"`
	Seat int              `json:"seat"`
	Size *int             `json:"size"`
	Low  []float64        `json:"low"`
	High []float64        `json:"high"`
}

// channel is one scalar of a declared action, which is one action of the world.
type channel struct {
	seat      int
	name      string
	kind      state.ActionKind
	low, high float64 // infinite where there is no bound
}

// listChannels checks the actions, and lists their channels.
func (d *declarations) listChannels() error {
	for _, a := range d.Actions {
		if err := cmp.Or(checkName(a.Name), checkSeat(a.Seat), d.addChannels(a)); err != nil {
			return fmt.Errorf("action %q: %w", a.Name, err)
		}
	}
	return nil
}

func (d *declarations) addChannels(a actionDecl) error {
	size := 1
	if a.Size != nil {
		size = *a.Size
	}
	fits := func(bounds []float64) bool { return len(bounds) <= 1 || len(bounds) == size }
	switch {
	case a.Kind != state.Axis && a.Kind != state.Button:
		return fmt.Errorf("kind: expected axis or button, found %q", a.Kind)
	case a.Kind == state.Button && (a.Size != nil || a.Low != nil || a.High != nil):
		return errors.New("only an axis has a size, a low and a high")
	case size < 0 || !fits(a.Low) || !fits(a.High):
		return fmt.Errorf("its size is %d, with %d numbers for low and %d for high", size, len(a.Low), len(a.High))
	case size > maxNames-len(d.channels):
		return fmt.Errorf("the channels are %w of %d", errPastLimit, maxNames)
	}
	for i := range size {
		c := channel{seat: a.Seat, name: a.Name, kind: a.Kind, low: boundAt(a.Low, i, math.Inf(-1)), high: boundAt(a.High, i, math.Inf(1))}
		if a.Size != nil {
			c.name += "_" + strconv.Itoa(i)
		}
		if c.low > c.high {
			return fmt.Errorf("its low of %v is above its high of %v", c.low, c.high)
		}
		if slices.ContainsFunc(d.channels, func(other channel) bool { return other.seat == c.seat && other.name == c.name }) {
			return fmt.Errorf("%s of seat %d is declared twice", c.name, c.seat)
		}
		d.channels = append(d.channels, c)
	}
	return nil
}

// boundAt returns one side's bound of a channel, or the infinity that stands for none. JSON has no
// infinity, so a program writes the largest float in its place.
func boundAt(bounds []float64, i int, none float64) float64 {
	if len(bounds) == 0 || bounds[i%len(bounds)] == math.Copysign(math.MaxFloat64, none) {
		return none
	}
	return bounds[i%len(bounds)]
}

// deliver returns a value as the program gets it: 0 or 1 for a button, and clamped for an axis.
func (c *channel) deliver(value float64) float64 {
	if c.kind == state.Button && value != 0 {
		return 1
	}
	return min(max(value, c.low), c.high)
}

// declare declares the channel's action. An axis with one bound gets another for random inputs: the
// usual −1 or 1, but at least 1 away from the first.
func (c *channel) declare(l *runtime.Loader) *runtime.Action {
	if c.kind == state.Button {
		l.Button(c.seat, c.name)
		return l.Action(c.seat, c.name)
	}
	axis := state.Action{Seat: c.seat, Name: c.name, Low: c.low, High: c.high}
	switch noLow, noHigh := math.IsInf(c.low, 0), math.IsInf(c.high, 0); {
	case noLow && noHigh:
		axis.Low, axis.High = 0, 0
	case noLow:
		axis.Low = min(c.high-1, -1)
	case noHigh:
		axis.High = max(c.low+1, 1)
	}
	l.DeclareAxis(axis)
	return l.Action(c.seat, c.name)
}
