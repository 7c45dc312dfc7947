package play

import (
	"errors"
	"slices"
	"time"

	"github.com/lsd/lsd/pkg/fault"
)

// The range of a request's speed, as a multiple of real time.
const (
	slowest = 0.01
	fastest = 1000
)

// request is a message from a page. page/live_data.js documents each op.
type request struct {
	Op      string             `json:"op"`
	Values  map[string]float64 `json:"values"`
	Tick    *int64             `json:"tick"`
	Speed   float64            `json:"speed"`
	Name    string             `json:"name"`
	Replace bool               `json:"replace"`
	Wanted  bool               `json:"wanted"`

	from *connection
	// joined is 1 or −1 in the server's own word that a page is ready or has gone.
	joined int
}

// handle carries out a request, and tells its page if that fails. An error ends the session.
func (g *game) handle(r request) error {
	var refusal error
	switch {
	case r.joined != 0:
		g.pages, g.alone = g.pages+r.joined, time.Now()
		if g.waiting && r.joined > 0 {
			g.play()
		}
	case r.Tick != nil && *r.Tick < 0:
		refusal = fault.New(fault.Usage, "there is no tick %d", *r.Tick)
	case r.Op == "pause":
		g.playing, g.waiting = false, false
	case r.Op == "play" || r.Op == "step":
		g.playing, g.waiting = false, false
		tick := g.take.steps
		if r.Tick != nil {
			tick = *r.Tick
		}
		refusal = g.goBack(tick)
		if refusal == nil && r.Op == "step" {
			return g.step()
		}
		if refusal == nil {
			g.play()
		}
	case r.Op == "speed" && r.Speed >= slowest && r.Speed <= fastest:
		g.speed, g.due = r.Speed, time.Now()
	case r.Op == "contacts":
		g.watchContacts(r.from, r.Wanted)
	case r.Op == "dismiss":
		g.dismissGhost()
	case r.Op == "undo":
		refusal = g.undo()
	case r.Op == "golden":
		g.publish("Saving the golden…")
		var path string
		path, refusal = g.saveGolden(r.Name, r.Replace)
		if refusal == nil {
			r.from.tell(answer{Op: r.Op, Saved: path, Ticks: g.take.world.Tick()})
			g.report("saved "+path, nil)
		}
	default:
		refusal = fault.New(fault.Usage, "the request is not understood")
	}
	if refusal != nil {
		r.from.refuse(r.Op, refusal)
	}
	return nil
}

// watchContacts notes whether a page shows contacts. The first to do so gets those of the last tick too.
func (g *game) watchContacts(c *connection, wanted bool) {
	g.contactWatchers = slices.DeleteFunc(g.contactWatchers, func(other *connection) bool { return other == c })
	if wanted {
		g.contactWatchers = append(g.contactWatchers, c)
	}
	g.live.WantContacts(len(g.contactWatchers) > 0)
	if wanted {
		g.take.showContacts()
	}
}

func (g *game) play() {
	g.controls.forgetTaps()
	g.playing, g.waiting, g.due = g.whyNoStep() == nil, false, time.Now()
}

func (c *connection) refuse(op string, err error) {
	c.tell(answer{Op: op, Exists: errors.Is(err, errExists), Problem: &problemsOf(err)[0]})
}
