package replay

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// randomInputs is an inputSource that keeps changing every action at random. Each action has its
// own generator, so declaring a new action does not change the values of the others.
type randomInputs struct {
	rate    float64
	actions []randomAction
	samples []state.Sample
}

type randomAction struct {
	state.Action
	random runtime.Random
	value  float64
	next   int64 // the tick of its next change
}

func newRandomInputs(seed uint64, w *runtime.World) (*randomInputs, error) {
	p := &randomInputs{rate: w.Bundle().Rate.Hz()}
	for _, a := range w.Schema().Actions {
		if a.Name != "reset" {
			p.actions = append(p.actions, randomAction{Action: a, value: a.Initial, random: runtime.NewRandom(xxh3.HashString(fmt.Sprint(seed, " ", a.Seat, " ", a.Name)))})
		}
	}
	if p.actions == nil {
		return nil, fault.New(fault.Usage, "the scene has no action to play at random").Hintf("give it a seat, as with {actors: [{oid: …}]}, or a program with an axis or a button; packets are not made up")
	}
	return p, nil
}

func (p *randomInputs) at(tick int64) (state.Input, error) {
	p.samples = p.samples[:0]
	for i := range p.actions {
		action := &p.actions[i]
		if tick < action.next {
			continue
		}
		value, seconds := action.draw()
		action.next = tick + max(int64(seconds*p.rate), 1)
		if value != action.value {
			action.value = value
			p.samples = append(p.samples, state.Sample{Seat: action.Seat, Action: action.Name, Value: value})
		}
	}
	return state.Input{Samples: p.samples}, nil
}

func (*randomInputs) end() int64 { return 0 }

// draw returns the action's next value and how long to hold it: usually under half a second, and
// one time in eight up to three seconds.
func (action *randomAction) draw() (value, seconds float64) {
	r := &action.random
	seconds = r.Between(0, 0.5)
	if r.IntN(8) == 0 {
		seconds = r.Between(0.5, 3)
	}
	pick := r.IntN(8)
	low, high := -1.0, 1.0
	if action.Low < action.High {
		low, high = action.Low, action.High
	}
	switch {
	case action.Name == runtime.Connected:
		return 1, 3600
	case action.Kind == state.Button:
		return 1 - action.value, seconds
	case pick < 2:
		return low, seconds
	case pick < 4:
		return high, seconds
	case pick < 5:
		return min(max(0, low), high), seconds
	}
	middle, reach := float64(low/2)+float64(high/2), float64(high/2)-float64(low/2) // halves, so that no range overflows
	value = float64(math.Round(r.Between(-100, 100))/100*reach) + middle            // −0 + 0 is +0
	return min(max(value, low), high), seconds
}

// Hunt plays a plan with each seed from first to last, in parallel, and returns the lowest seed
// with which the run fails. found is false if no run fails.
func Hunt(ctx context.Context, plan Plan, first, last uint64, opts Options) (seed uint64, found bool, err error) {
	perRun := Options{Registry: opts.Registry, Workers: 1}
	var mu sync.Mutex
	var done int64
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(opts.workers())
	isFound := func() bool {
		mu.Lock()
		defer mu.Unlock()
		return found
	}
	// Seeds start in order, so every one below a failing seed is played to its end.
	for next := first; next >= first && next <= last && groupCtx.Err() == nil && !isFound(); next++ {
		trial, candidate := plan, next
		trial.Seed = &candidate
		group.Go(func() error {
			run, err := trial.Load(groupCtx, perRun)
			if err != nil {
				return err
			}
			defer run.World.Close()
			if err := ignoreFailure(run.World, run.Play()); err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			if run.World.Failure() != nil && (!found || candidate < seed) {
				seed, found = candidate, true
			}
			opts.progress(done, int64(min(last-first, math.MaxInt64-1))+1)
			return nil
		})
	}
	err = cmp.Or(group.Wait(), ctx.Err())
	return seed, found, err
}
