package runtime

import (
	"encoding/json"
	"slices"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Description summarises a world's systems, commands and entity worlds. It shares no memory with
// the world, so any goroutine may keep it.
type Description struct {
	Pure     bool          `json:"pure"`
	Systems  []SystemInfo  `json:"systems"` // in run order
	Commands []CommandInfo `json:"commands"`
	Worlds   []WorldInfo   `json:"worlds"` // the scene's, then the attached ones
}

// SystemInfo describes a system that plays in a world.
type SystemInfo struct {
	state.System
	Description string           `json:"description,omitempty"`
	Rank        int              `json:"rank"`
	Phases      []string         `json:"phases"`
	Pure        bool             `json:"pure"`
	Paused      bool             `json:"paused"`
	StateHash   state.Hash       `json:"state_hash"`
	Counters    map[string]int64 `json:"counters,omitempty"`
	Detail      json.RawMessage  `json:"detail,omitempty"` // from [Loader.Describe]
}

// CommandInfo describes a command that a world accepts.
type CommandInfo struct {
	Name    string             `json:"name"`
	Payload []scene.ColumnInfo `json:"payload"`
}

// WorldInfo describes an entity world and its scheduler.
type WorldInfo struct {
	Name string `json:"name"`
	ecs.WorldInfo
	Systems []ecs.SystemInfo `json:"systems"`
}

// Describe returns the world's systems, commands and entity worlds as they are now.
func (w *World) Describe() (Description, error) {
	if err := w.checkIdle(); err != nil {
		return Description{}, err
	}
	d := Description{Pure: w.Pure(), Worlds: []WorldInfo{{state.OwnerScene, w.entities.Describe(), w.scheduler.Describe()}}}
	for _, a := range w.attached {
		d.Worlds = append(d.Worlds, WorldInfo{a.name, a.scheduler.World().Describe(), a.scheduler.Describe()})
	}
	for _, name := range w.schema.Commands {
		d.Commands = append(d.Commands, CommandInfo{name, slices.Clone(w.commands[name].payload)})
	}
	err := w.runGuarded(func() error {
		for _, l := range w.systems {
			w.running, w.derivedOnly = l, true
			info, err := l.info()
			if err != nil {
				return w.systemError(err)
			}
			d.Systems = append(d.Systems, info)
		}
		return nil
	})
	return d, outsideStepError(err)
}

func (l *Loader) info() (info SystemInfo, err error) {
	w, s := l.w, l.system
	info = SystemInfo{
		System: state.System{Name: s.Name, Version: s.Version}, Description: s.Description, Rank: s.Rank, Phases: []string{},
		Pure: l.pure, Paused: w.isPaused(s.Name) || w.pausedAll && !s.RunWhenPaused, StateHash: w.SystemHash(s.Name),
		Counters: map[string]int64{},
	}
	for phase := Start; phase <= Reconstruct; phase++ {
		if slices.ContainsFunc(w.tasks, func(t *task) bool { return t.owner == l && t.phase == phase }) {
			info.Phases = append(info.Phases, phase.String())
		}
	}
	for _, c := range l.counters {
		info.Counters[c.name] += c.count.Load()
	}
	if l.describe != nil {
		info.Detail, err = json.Marshal(l.describe())
	}
	return info, err
}
