package runtime

import (
	"slices"
	"time"

	"github.com/lsd/lsd/pkg/ecs"
)

// Timing accumulates the calls and time of one system.
type Timing struct {
	Name     string        `json:"name"`
	Calls    int64         `json:"calls"`
	Entities int64         `json:"entities"` // summed over the calls
	Time     time.Duration `json:"time_ns"`
	// Attached are the systems of its attached worlds, named "world.system".
	// Their time is part of this one's.
	Attached []Timing `json:"attached,omitempty"`
}

// Profile breaks down the time that a world has spent.
type Profile struct {
	// Systems are in run order. A block that a span wrote is checked and hashed right away, while
	// it is in the CPU cache, so that time counts as the system's.
	Systems []Timing `json:"systems"`
	Hashing Timing   `json:"hashing"` // hashing that is not counted in Systems
	// Phases holds the same time as Systems, grouped by phase.
	Phases []Timing `json:"phases"`
	// Changes counts what the attached worlds created, destroyed, added and removed. The counts are
	// state, so a reset or a restore rolls them back.
	Changes ecs.Counters `json:"changes"`
}

// Profile returns the totals since the load. It is empty unless [Options.Profile] is set.
func (w *World) Profile() Profile {
	if !w.options.Profile {
		return Profile{}
	}
	p := Profile{Hashing: w.hashing}
	p.Hashing.Name = "hashing"
	rows := w.scheduler.Profile()
	for phase := Before; phase <= Render; phase++ {
		p.Phases = append(p.Phases, Timing{Name: phase.String()})
	}
	for _, row := range rows {
		p.Phases[w.tasks[row.ID-ecs.FirstUserID].phase-Before].add(row)
	}
	for _, l := range w.systems {
		timing := Timing{Name: l.system.Name}
		for _, row := range rows {
			if w.tasks[row.ID-ecs.FirstUserID].owner == l {
				timing.add(row)
			}
		}
		for _, a := range l.attached {
			for _, row := range a.scheduler.Profile() {
				timing.Attached = append(timing.Attached, Timing{Name: a.name + "." + row.Name, Calls: row.Calls, Entities: row.Entities, Time: row.Time})
			}
			p.Changes = addCounters(p.Changes, a.scheduler.World().Counters(), 1)
		}
		p.Systems = append(p.Systems, timing)
	}
	return p
}

// LastWake returns the profile of the time since the last wake, step or seek began.
func (w *World) LastWake() Profile { return w.Profile().minus(w.wakeStart) }

func (p Profile) minus(before Profile) Profile {
	return Profile{
		Systems: subtract(p.Systems, before.Systems),
		Hashing: subtract([]Timing{p.Hashing}, []Timing{before.Hashing})[0],
		Phases:  subtract(p.Phases, before.Phases),
		Changes: addCounters(p.Changes, before.Changes, -1),
	}
}

func subtract(after, before []Timing) []Timing {
	after = slices.Clone(after)
	for i, b := range before[:min(len(before), len(after))] {
		t := &after[i]
		t.Calls -= b.Calls
		t.Entities -= b.Entities
		t.Time -= b.Time
		t.Attached = subtract(t.Attached, b.Attached)
	}
	return after
}

func addCounters(a, b ecs.Counters, sign int64) ecs.Counters {
	return ecs.Counters{
		Created: a.Created + sign*b.Created, Destroyed: a.Destroyed + sign*b.Destroyed,
		Added: a.Added + sign*b.Added, Removed: a.Removed + sign*b.Removed,
	}
}

func (t *Timing) add(row ecs.SystemProfile) {
	t.Calls += row.Calls
	t.Entities += row.Entities
	t.Time += row.Time
}

func (t *Timing) since(start time.Time) {
	t.Calls++
	t.Time += time.Since(start)
}
