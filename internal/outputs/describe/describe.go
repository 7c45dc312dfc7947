// Package describe collects the facts about a scene or a trace at one tick into a [Report].
// The command line prints it as text or JSON. Whatever a system tags as hidden is left out.
package describe

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Report is a scene or a trace at one tick.
type Report struct {
	Tick   int64 `json:"tick"`
	TimeUS int64 `json:"time_us"`
	state.Hashes
	Object   *Object   `json:"object,omitempty"`
	Readouts []Readout `json:"readouts,omitempty"`

	Trace    *Trace                `json:"trace,omitempty"`
	Scene    Scene                 `json:"scene"`
	Members  []Member              `json:"members"`
	Systems  []System              `json:"systems"` // in run order
	Claims   []Claim               `json:"claims"`
	Fields   []Field               `json:"fields"`
	Seats    []Seat                `json:"seats"`
	Commands []runtime.CommandInfo `json:"commands"`
	Worlds   []runtime.WorldInfo   `json:"worlds,omitempty"` // only if the program has the scene's systems
	Memory   Memory                `json:"memory"`

	// Notes is the result of [Notes]. Only the text output shows it.
	Notes []string `json:"-"`
}

// Scene is a bundle's settings.
type Scene struct {
	Name            string        `json:"name"`
	Edition         int           `json:"edition"`
	UpAxis          scene.Axis    `json:"up_axis"`
	Rate            scene.Rate    `json:"-"`
	Hz              float64       `json:"rate"`
	StepNS          time.Duration `json:"step_ns,omitempty"` // only if a tick is no whole part of a second
	Substeps        int           `json:"substeps"`
	Objects         int           `json:"objects"`
	Ticks           int64         `json:"ticks"`
	OpenEnded       bool          `json:"open_ended,omitempty"` // it plays until a program closes, and Ticks is 0
	MeshFingerprint string        `json:"mesh_fingerprint"`
	Pure            bool          `json:"pure"`
}

// System is one of the scene's systems. One that this program lacks has only its name and version.
type System struct {
	runtime.SystemInfo
	Missing bool `json:"missing,omitempty"`
}

// Claim is how many objects' rows of a field one system writes.
type Claim struct {
	System  string `json:"system"`
	Field   string `json:"field"`
	Owner   string `json:"owner"`
	Objects int    `json:"objects"`

	Subsystem string `json:"subsystem,omitempty"`
}

// listedScalars is the size of the largest array whose value a report holds.
const listedScalars = 1024

// Field is one field, with its value if it has just one. An array's value is one flat list.
type Field struct {
	Owner     string       `json:"owner"`
	Name      string       `json:"name"`
	Type      string       `json:"type"`
	Extent    state.Extent `json:"extent"`
	Class     state.Class  `json:"class"`
	World     string       `json:"world,omitempty"`
	Key       string       `json:"key,omitempty"`
	Subsystem string       `json:"subsystem,omitempty"`
	Rows      int          `json:"rows"`
	Bytes     int64        `json:"bytes"`
	Value     *state.Value `json:"value,omitempty"`
	scene.Info
	Parts []scene.NamedInfo `json:"parts,omitempty"`
}

// Seat is one seat's actions.
type Seat struct {
	Seat    int            `json:"seat"`
	Actions []state.Action `json:"actions"`
}

// Memory is the bytes that the fields and the embedded files take.
type Memory struct {
	StateBytes   int64 `json:"state_bytes"`
	DerivedBytes int64 `json:"derived_bytes"`
	FileBytes    int64 `json:"file_bytes"`
}

// newReport fills in the parts of a report that need only a bundle and a schema, and no state.
func newReport(b *scene.Bundle, schema *state.Schema, registry runtime.Registry) *Report {
	r := &Report{
		Scene: Scene{
			Name: b.Name, Edition: max(b.Edition, 1), UpAxis: b.Up, Rate: b.Rate, Hz: b.Rate.Hz(), StepNS: b.Rate.Step(), Substeps: b.Substeps,
			Objects: b.Len(), MeshFingerprint: b.MeshFingerprint(),
		},
		Members: membersOf(b, schema, registry), Systems: []System{}, Claims: []Claim{}, Seats: []Seat{},
		Notes: Notes(b, schema, registry),
	}
	for _, s := range schema.Systems {
		r.Systems = append(r.Systems, System{runtime.SystemInfo{System: s}, !registry.Plays(b, s.Name)})
	}
	byRunOrder := func(a, b string) int { return slices.Index(schema.RunOrder, a) - slices.Index(schema.RunOrder, b) }
	slices.SortStableFunc(r.Systems, func(a, b System) int { return byRunOrder(a.Name, b.Name) })
	for _, f := range schema.Fields {
		for _, c := range f.Claims {
			if !f.Info.Hidden {
				r.Claims = append(r.Claims, Claim{System: c.System, Subsystem: c.Subsystem, Field: f.Name, Owner: f.Owner, Objects: c.Rows.Len()})
			}
		}
	}
	slices.SortStableFunc(r.Claims, func(a, b Claim) int { return byRunOrder(a.System, b.System) })
	for _, a := range schema.Actions {
		if len(r.Seats) == 0 || r.Seats[len(r.Seats)-1].Seat != a.Seat {
			r.Seats = append(r.Seats, Seat{Seat: a.Seat})
		}
		seat := &r.Seats[len(r.Seats)-1]
		seat.Actions = append(seat.Actions, a)
	}
	for _, name := range schema.Commands {
		r.Commands = append(r.Commands, runtime.CommandInfo{Name: name})
	}
	for _, f := range b.Files {
		r.Memory.FileBytes += int64(len(f.Data))
	}
	return r
}

// addFields lists the fields of a frame, whose columns may be nil.
func (r *Report) addFields(frame *state.Frame) {
	for i, f := range frame.Schema.Fields {
		out := Field{Owner: f.Owner, Name: f.Name, Type: typeName(f), Extent: f.Extent, Class: f.Class, World: f.World, Info: f.Info}
		out.Key, out.Subsystem = f.Key, f.Subsystem
		out.Parts = slices.DeleteFunc(slices.Clone(f.Parts), func(p scene.NamedInfo) bool { return p.Hidden })
		if c := frame.Columns[i]; c != nil {
			out.Rows, out.Bytes = c.Len(), int64(len(c.Bytes()))
			if f.Extent == state.PerWorld {
				out.Value = new(visibleValue(frame, i, 0))
			}
			if fieldview.IsArray(&f) && c.Len() > 0 && c.Len()*len(f.Layout) <= listedScalars {
				out.Value = new(fieldview.Flatten(frame, i, c.Len()))
			}
		}
		if f.Extent == state.PerObject {
			out.Rows, out.Bytes = f.Rows.Len(), int64(f.Layout.Size())*int64(frame.Bundle.Len())
		}
		if f.Saved() {
			r.Memory.StateBytes += out.Bytes
		} else {
			r.Memory.DerivedBytes += out.Bytes
		}
		// An attached world's internal fields, such as presence bitsets, have a colon in their names.
		bookkeeping := f.World != "" && strings.Contains(f.Name, ":")
		if !f.Info.Hidden && !bookkeeping {
			r.Fields = append(r.Fields, out)
		}
	}
}

// typeName returns a short name for a field's layout: "float64", "3 × float64", or "24 bytes" for mixed kinds.
func typeName(f state.Field) string {
	kind := f.Layout[0].Kind
	switch {
	case f.Key != "":
		return "keyed by " + f.Key
	case len(f.Layout) == 1:
		return string(kind)
	case slices.ContainsFunc(f.Layout, func(p ecs.Part) bool { return p.Kind != kind }):
		return fmt.Sprintf("%d bytes", f.Layout.Size())
	}
	return fmt.Sprintf("%d × %s", len(f.Layout), kind)
}

func (r *Report) addWorld(w *runtime.World) error {
	d, err := w.Describe()
	if err != nil {
		return err
	}
	r.Scene.Pure, r.Commands, r.Worlds = d.Pure, d.Commands, d.Worlds
	for i, c := range r.Commands {
		r.Commands[i].Payload = visibleColumns(c.Payload)
	}
	for i := range r.Worlds {
		if world := &r.Worlds[i]; world.Name == state.OwnerScene {
			world.Components = visibleComponents(world.Components, w.Schema())
		}
	}
	for _, info := range d.Systems {
		if i := slices.IndexFunc(r.Systems, func(s System) bool { return s.Name == info.Name }); i >= 0 {
			info.Version = r.Systems[i].Version // the recorded one
			r.Systems[i].SystemInfo = info
		}
	}
	return nil
}
