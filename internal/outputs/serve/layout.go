package serve

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/lsd/lsd/internal/base/wildcard"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// The readouts or fields of the world that give the reward and end an episode, unless a layout names others.
const (
	rewardName     = "reward"
	terminatedName = "terminated"
)

// defaultLength is the length of a scene that gives none, as in `lsd run`.
const defaultLength = 10 * time.Second

// layoutKeys are the keys of the op layout, besides ticks.
type layoutKeys struct {
	Actions     names  `json:"actions"`
	Observation names  `json:"observation"`
	Reward      string `json:"reward"`
	Terminated  string `json:"terminated"`
}

func (k *layoutKeys) ofLayout() bool {
	return k.Actions != nil || k.Observation != nil || k.Reward != "" || k.Terminated != ""
}

// layout says what each value of a binary request and of its reply is. It is immutable, and the worlds
// of one variant share it. Its exported fields are the reply to the op layout.
type layout struct {
	Actions     []state.Action `json:"actions"`
	Observation []string       `json:"observation"`
	Reward      string         `json:"reward,omitempty"`
	Terminated  string         `json:"terminated,omitempty"`
	Seconds     float64        `json:"dt"`    // of a control step
	Steps       int64          `json:"steps"` // that the scene's length takes

	keys               layoutKeys
	rate               scene.Rate
	ticks              int64    // in a control step
	motors             []string // for each action, the kind of motor that it drives, if any
	observation        []scalar
	reward, terminated *scalar // nil where there is none
}

// setLayout serves the op layout, which gives all worlds the same one.
func (s *Session) setLayout(from *env, r *request, rep *reply) error {
	ticks := r.tickCount()
	if ticks < 1 || ticks > scene.MaxTicks {
		return fault.New(fault.Usage, "ticks: expected a number from 1 to %d, found %d", scene.MaxTicks, ticks).Hintf("it is the ticks of one control step")
	}
	l, err := newLayout(from.world, r.layoutKeys, ticks)
	if err != nil {
		return err
	}
	rate := from.variant.bundle.Rate
	length := rate.Floor(defaultLength)
	if s.config.Length.IsSet() {
		length = s.config.Length.Floor(rate)
	}
	l.Seconds, l.Steps = rate.Seconds(ticks), max((length+ticks-1)/ticks, 1)
	layouts := make([]*layout, len(s.envs))
	for i, e := range s.envs {
		layouts[i], err = l.rebind(e.world, e.variant != from.variant)
		if err != nil {
			return err
		}
	}
	for i, e := range s.envs {
		e.layout = layouts[i]
	}
	rep.Layout = l
	return nil
}

func newLayout(w *runtime.World, keys layoutKeys, ticks int64) (*layout, error) {
	for _, name := range slices.Concat(keys.Actions, keys.Observation, names{keys.Reward, keys.Terminated}) {
		if len(name) > MaxNameBytes {
			return nil, fault.New(fault.Limit, "the name %.20q… is longer than %d bytes", name, MaxNameBytes).Hintf("give a list, with one name or glob in each text")
		}
	}
	c, err := newCatalog(w.Frame())
	if err != nil {
		return nil, err
	}
	l := &layout{keys: keys, rate: w.Bundle().Rate, ticks: ticks, Observation: []string{}}
	var errs [4]error
	l.Actions, errs[0] = chooseActions(c, keys.Actions)
	for _, a := range l.Actions {
		l.motors = append(l.motors, c.motorOf(a))
	}
	l.reward, errs[1] = c.findOne(rewardName, keys.Reward)
	l.terminated, errs[2] = c.findOne(terminatedName, keys.Terminated)
	if l.reward != nil {
		l.Reward = l.reward.name
	}
	if l.terminated != nil {
		l.Terminated = l.terminated.name
	}
	if keys.Observation == nil {
		l.observation = slices.DeleteFunc(c.defaults(), func(s scalar) bool { return s.name == l.Reward || s.name == l.Terminated })
	} else {
		l.observation, errs[3] = c.findAll(keys.Observation)
	}
	if len(l.observation) > MaxObservation {
		return nil, errLongObservation()
	}
	for _, s := range l.observation {
		l.Observation = append(l.Observation, s.name)
	}
	return l, cmp.Or(errs[:]...)
}

func errLongObservation() error {
	return fault.New(fault.Limit, "the observation has more than %d numbers", MaxObservation).Hintf("name those that you need")
}

// rebind returns the layout for a world. In another variant, the same values may be at other places,
// but they must all be there, since the arrays of all worlds have one shape. They must also mean
// the same, since the client is told of the layout only once. A nil layout stays nil.
func (l *layout) rebind(w *runtime.World, otherVariant bool) (*layout, error) {
	if l == nil || !otherVariant {
		return l, nil
	}
	next, err := newLayout(w, l.keys, l.ticks)
	if err != nil {
		return nil, err
	}
	same := func(a, b state.Action) bool { return state.CompareActions(a, b) == 0 }
	if !slices.Equal(next.Observation, l.Observation) || !slices.EqualFunc(next.Actions, l.Actions, same) {
		return nil, fault.New(fault.Usage, "the overrides change which actions or observations there are").
			Hintf("name each of them in the layout, or give those overrides to all worlds at the start")
	}
	const hint = "give that override to all worlds at the start"
	if next.rate != l.rate {
		return nil, fault.New(fault.Usage, "the overrides change the length of a tick from %g s to %g s, and the layout has one dt", l.rate.Seconds(1), next.rate.Seconds(1)).Hintf(hint)
	}
	for i, a := range l.Actions {
		if next.motors[i] != l.motors[i] {
			return nil, fault.New(fault.Usage, "the overrides change the kind of motor that %s drives, and so the action's unit", a.Name).Hintf(hint)
		}
	}
	return next, nil
}

// chooseActions returns the actions that match some globs, in the order of the globs, each with its range.
// A glob matches NAME, or SEAT/NAME. With no globs it returns all actions but those that are no part of a task.
func chooseActions(c *catalog, globs names) ([]state.Action, error) {
	all, chosen := c.frame.Schema.Actions, []state.Action{}
	var known []string
	for _, a := range all {
		known = append(known, a.Name)
		if globs == nil && !slices.Contains([]string{"reset", runtime.Connected, "look_x", "look_y"}, a.Name) {
			chosen = append(chosen, a)
		}
	}
	for _, glob := range globs {
		before := len(chosen)
		for _, a := range all {
			if !wildcard.Match(glob, a.Name) && !wildcard.Match(glob, strconv.Itoa(a.Seat)+"/"+a.Name) {
				continue
			}
			if slices.Contains(chosen, a) {
				return nil, fault.New(fault.Usage, "actions: %s of seat %d is named twice", a.Name, a.Seat).Hintf("keep one")
			}
			chosen = append(chosen, a)
		}
		if len(chosen) == before {
			return nil, fault.New(fault.Usage, "actions: nothing reads %q", glob).Hintf("the scene has no actions").Suggest(glob, distinct(known))
		}
	}
	for i := range chosen {
		chosen[i].Low, chosen[i].High = c.rangeOf(chosen[i])
	}
	return chosen, nil
}

// rangeOf returns the values that make sense for an action: the range that it declares, or else that of
// the motor which it drives, or else −1 to 1.
func (c *catalog) rangeOf(a state.Action) (low, high float64) {
	if a.Kind == state.Button {
		return 0, 1
	}
	if a.Low < a.High {
		return a.Low, a.High
	}
	for _, j := range c.joints {
		if j.Action != a.Name || j.Seat != a.Seat {
			continue
		}
		low, high = j.TargetRange()
		if low < high {
			return low, high
		}
	}
	return -1, 1
}

// motorOf returns the kind of motor that an action drives, or "" for none.
func (c *catalog) motorOf(a state.Action) string {
	for _, j := range c.joints {
		if j.Action == a.Name && j.Seat == a.Seat {
			return j.Motor.Value
		}
	}
	return ""
}
