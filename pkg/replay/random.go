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

// restless is a player who keeps every action moving. Each action draws from a
// generator of its own, so declaring another leaves the rest as they were.
type restless struct {
	rate    float64
	hands   []hand
	samples []state.Sample
}

type hand struct {
	state.Action
	random runtime.Random
	value  float64
	next   int64 // the tick of its next change
}

func newRestless(seed uint64, w *runtime.World) (*restless, error) {
	p := &restless{rate: float64(w.Bundle().Rate)}
	for _, a := range w.Schema().Actions {
		if a.Name != "reset" {
			p.hands = append(p.hands, hand{Action: a, random: runtime.NewRandom(xxh3.HashString(fmt.Sprint(seed, " ", a.Seat, " ", a.Name)))})
		}
	}
	if p.hands == nil {
		return nil, fault.New(fault.Usage, "the scene has no action to play at random").Hintf("give it a seat, as with {actors: [{oid: …}]}")
	}
	return p, nil
}

func (p *restless) at(tick int64) (state.Input, error) {
	p.samples = p.samples[:0]
	for i := range p.hands {
		h := &p.hands[i]
		if tick < h.next {
			continue
		}
		value, seconds := h.move()
		if h.next = tick + max(int64(seconds*p.rate), 1); value != h.value {
			h.value, p.samples = value, append(p.samples, state.Sample{Seat: h.Seat, Action: h.Name, Value: value})
		}
	}
	return state.Input{Samples: p.samples}, nil
}

func (*restless) end() int64 { return 0 }

// move returns the next value and how long it is held: mostly a twitch, now and then for seconds.
func (h *hand) move() (value, seconds float64) {
	r := &h.random
	if seconds = r.Between(0, 0.5); r.IntN(8) == 0 {
		seconds = r.Between(0.5, 3)
	}
	switch pick := r.IntN(8); {
	case h.Name == runtime.Connected:
		return 1, 3600
	case h.Kind == state.Button:
		return 1 - h.value, seconds
	case pick < 2:
		return -1, seconds
	case pick < 4:
		return 1, seconds
	case pick < 5:
		return 0, seconds
	}
	return math.Round(r.Between(-100, 100))/100 + 0, seconds // −0 + 0 is +0
}

// Hunt plays a plan with each seed from first to last, on all workers, and
// returns the lowest with which the run fails, or false if there is none.
func Hunt(ctx context.Context, plan Plan, first, last uint64, opts Options) (seed uint64, found bool, err error) {
	each := Options{Registry: opts.Registry, Workers: 1}
	var mu sync.Mutex
	var done int64
	group, hunt := errgroup.WithContext(ctx)
	group.SetLimit(opts.workers())
	isFound := func() bool {
		mu.Lock()
		defer mu.Unlock()
		return found
	}
	// Seeds start in order, so every one below a failing seed is played to its end.
	for next := first; next >= first && next <= last && hunt.Err() == nil && !isFound(); next++ {
		trial, mine := plan, next
		trial.Seed = &mine
		group.Go(func() error {
			run, err := trial.Load(hunt, each)
			if err != nil {
				return err
			}
			defer run.World.Close()
			if err := outcome(run.World, run.Play()); err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			if done++; run.World.Failure() != nil && (!found || mine < seed) {
				seed, found = mine, true
			}
			opts.progress(done, int64(min(last-first, math.MaxInt64-1))+1)
			return nil
		})
	}
	err = cmp.Or(group.Wait(), ctx.Err())
	return seed, found, err
}
