package play

import (
	"math"
	"sync"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// controls hold what the pages ask of seat 0 until the next step takes it. Any goroutine may use them.
type controls struct {
	mu     sync.Mutex
	byName map[string]*control // of every action that the scene has had
}

// control is what is asked of one action.
type control struct {
	rest  float64 // its value when nothing is held
	value float64
	// holder is the page whose key or stick gave the value. A held value applies in every step, also
	// after going back. With no holder it came from a slider, and applies once if it is pending.
	holder  *connection
	pending bool
	// tap is the last value other than rest that was held since the last step, if tapped is set.
	tap    float64
	tapped bool
	// lifted says that it came to rest since the last step.
	lifted bool
}

// declare adds the actions of a scene.
func (c *controls) declare(actions []action) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byName == nil {
		c.byName = map[string]*control{}
	}
	for _, a := range actions {
		if known := c.byName[a.Name]; known == nil || known.rest != a.Rest {
			c.byName[a.Name] = &control{rest: a.Rest, value: a.Rest}
		}
	}
}

// set gives actions new values, which a page holds. If holder is nil, they stay as a slider does.
func (c *controls) set(values map[string]float64, holder *connection) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, value := range values {
		if c.byName[name] == nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return fault.New(fault.Usage, "seat 0 has no action %q that takes %v", name, value)
		}
	}
	for name, value := range values {
		k := c.byName[name]
		switch {
		case holder == nil:
		case value != k.rest:
			k.tap, k.tapped = value, true
		default:
			k.lifted = true
		}
		k.value, k.holder, k.pending = value, holder, true
	}
	return nil
}

// release lets go of all that a page holds.
func (c *controls) release(p *connection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, k := range c.byName {
		if k.holder == p {
			k.value = k.rest
		}
	}
}

// forgetTaps drops the keys that went down and up again while nothing played.
func (c *controls) forgetTaps() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, k := range c.byName {
		k.tapped, k.lifted = false, false
	}
}

// nextInput returns the samples that bring a world's actions to what is asked. A tap that was shorter
// than a tick counts: a button goes down and up within the step, and an axis moves for that step.
func (c *controls) nextInput(actions []runtime.ActionState) (in state.Input) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, a := range actions {
		sample := func(value float64) {
			if a.Kind == state.Button && value != 0 {
				value = 1
			}
			if value != a.Value {
				in.Samples = append(in.Samples, state.Sample{Action: a.Name, Value: value})
				a.Value = value
			}
		}
		k := c.byName[a.Name]
		switch {
		case a.Seat != 0:
			continue
		case a.Name == runtime.Connected:
			sample(1)
			continue
		case k.tapped && a.Kind == state.Button:
			if k.lifted {
				sample(0)
			}
			sample(1)
			sample(k.value)
		case k.tapped && k.holder != nil && k.value == k.rest && a.Value == k.rest:
			sample(k.tap)
		case k.holder != nil || k.pending:
			sample(k.value)
		}
		k.pending, k.tapped, k.lifted = false, false, false
	}
	return in
}
