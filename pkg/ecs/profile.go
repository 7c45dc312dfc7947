package ecs

import "time"

// SystemProfile adds up the updates of one system while profiling was on.
type SystemProfile struct {
	ID       SystemID      `json:"id,string"` // too wide for a JSON number
	Name     string        `json:"name"`
	Bucket   Bucket        `json:"bucket"`
	Calls    int64         `json:"calls"`
	Entities int64         `json:"entities"` // summed over the calls; see [Context.Count]
	Time     time.Duration `json:"time_ns"`
}

// SetProfiling turns profiling on or off, and keeps the figures so far. It is
// off at first, and the scheduler then reads no clock.
func (s *Scheduler) SetProfiling(on bool) { s.profiling = on }

// Profile returns the figures of each system that has an Update, in the order
// that [Scheduler.Update] takes them.
func (s *Scheduler) Profile() []SystemProfile {
	profiles := make([]SystemProfile, 0, len(s.entries))
	for _, e := range s.inRunOrder() {
		if e.Update != nil {
			p := e.profile
			p.ID, p.Name, p.Bucket = e.ID, e.Name, e.Bucket
			profiles = append(profiles, p)
		}
	}
	return profiles
}

func (e *entry) profiledUpdate() error {
	c := &e.context
	c.counted, c.entities = false, 0
	start := time.Now()
	entities := int64(c.group.Len()) // timed, because it refreshes the query's cache on behalf of the update
	err := e.Update(c)
	e.profile.Time += time.Since(start)
	if c.counted {
		entities = c.entities
	}
	e.profile.Calls++
	e.profile.Entities += entities
	return err
}
