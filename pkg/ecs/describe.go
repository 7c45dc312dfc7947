package ecs

import "slices"

// WorldInfo describes a world at one moment. Bytes are those of its state, and
// leave out caches and spare capacity.
type WorldInfo struct {
	Entities   int             `json:"entities"`
	Slots      int             `json:"slots"`
	Bytes      int64           `json:"bytes"`
	Components []ComponentInfo `json:"components"`
	Queries    []QueryInfo     `json:"queries"`
	Resources  []ResourceInfo  `json:"resources"`
	Counters   Counters        `json:"counters"`
}

// ComponentInfo describes a component.
type ComponentInfo struct {
	ID     ComponentID `json:"id"`
	Name   string      `json:"name"`
	Layout Layout      `json:"layout"`
	Count  int         `json:"count"` // the entities that have it
	Bytes  int64       `json:"bytes"` // the values of all slots
}

// QueryInfo describes a query.
type QueryInfo struct {
	ID       int      `json:"id"`
	Required []string `json:"required"`
	Excluded []string `json:"excluded"`
	Matches  int      `json:"matches"`
}

// ResourceInfo describes a resource.
type ResourceInfo struct {
	Name   string `json:"name"`
	Layout Layout `json:"layout"`
	Bytes  int64  `json:"bytes"`
}

// Describe returns what the world holds, each list in the order of registration.
func (w *World) Describe() WorldInfo {
	info := WorldInfo{
		Entities:   w.Len(),
		Slots:      w.slots,
		Components: make([]ComponentInfo, len(w.components)),
		Queries:    make([]QueryInfo, len(w.queries)),
		Resources:  make([]ResourceInfo, len(w.resources)),
		Counters:   w.Counters(),
	}
	for _, c := range w.columns {
		info.Bytes += int64(len(c.Column.data))
	}
	for i, c := range w.components {
		info.Components[i] = ComponentInfo{
			ID:     c.id,
			Name:   c.name,
			Layout: slices.Clone(c.column.layout),
			Count:  c.present.count,
			Bytes:  int64(len(c.column.data)),
		}
	}
	for i, q := range w.queries {
		info.Queries[i] = q.describe()
	}
	for i, r := range w.resources {
		info.Resources[i] = ResourceInfo{Name: r.Name, Layout: slices.Clone(r.Column.layout), Bytes: int64(r.Column.size)}
	}
	return info
}

func (q *Query) describe() QueryInfo {
	return QueryInfo{ID: q.id, Required: componentNames(q.required), Excluded: componentNames(q.excluded), Matches: q.Len()}
}

func componentNames(components []*component) []string {
	names := make([]string, len(components))
	for i, c := range components {
		names[i] = c.name
	}
	return names
}

// SystemInfo describes a registered system at one moment.
type SystemInfo struct {
	ID            SystemID  `json:"id,string"` // too wide for a JSON number
	Name          string    `json:"name"`
	Bucket        Bucket    `json:"bucket"`
	Order         int       `json:"order"`
	Native        bool      `json:"native"`
	Disabled      bool      `json:"disabled"`
	RunWhenPaused bool      `json:"run_when_paused"`
	Stateful      bool      `json:"stateful"`
	Started       bool      `json:"started"`
	Paused        bool      `json:"paused"`
	Group         QueryInfo `json:"group"`
}

// Describe returns the systems, in the order that [Scheduler.Update] takes them.
func (s *Scheduler) Describe() []SystemInfo {
	infos := make([]SystemInfo, 0, len(s.entries))
	for _, e := range s.inRunOrder() {
		infos = append(infos, SystemInfo{
			ID:            e.ID,
			Name:          e.Name,
			Bucket:        e.Bucket,
			Order:         e.Order,
			Native:        e.Native,
			Disabled:      e.Disabled,
			RunWhenPaused: e.RunWhenPaused,
			Stateful:      e.Data != nil,
			Started:       e.started,
			Paused:        e.paused,
			Group:         e.context.group.describe(),
		})
	}
	return infos
}
