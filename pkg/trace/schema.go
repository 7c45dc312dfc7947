package trace

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// schemaJSON is a schema without its sets of rows, which can be as long as the
// scene and so follow in binary.
type schemaJSON struct {
	Version  int            `json:"version"`
	Systems  []state.System `json:"systems,omitzero"`
	RunOrder []string       `json:"run_order,omitzero"`
	Fields   []fieldJSON    `json:"fields"`
	Actions  []actionJSON   `json:"actions,omitzero"`
	Commands []string       `json:"commands,omitzero"`

	Subsystems []string `json:"subsystems,omitzero"`
}

type fieldJSON struct {
	Owner  string       `json:"owner"`
	Name   string       `json:"name"`
	Layout ecs.Layout   `json:"layout"`
	Extent state.Extent `json:"extent"`
	Class  state.Class  `json:"class"`
	World  string       `json:"world,omitzero"`
	Key    string       `json:"key,omitzero"`

	Subsystem       string   `json:"subsystem,omitzero"`
	ClaimSubsystems []string `json:"claim_subsystems,omitzero"` // one for each claim, or none

	Claims []string          `json:"claims,omitzero"`
	Info   scene.Info        `json:"info,omitzero"`
	Parts  []scene.NamedInfo `json:"parts,omitzero"`

	SolverMemory bool `json:"solver_memory,omitzero"`
	EveryFrame   bool `json:"every_frame,omitzero"`
}

type actionJSON struct {
	Seat int              `json:"seat"`
	Name text             `json:"name"`
	Kind state.ActionKind `json:"kind"`
	Low  float64          `json:"low,omitzero"`
	High float64          `json:"high,omitzero"`

	Initial float64 `json:"initial,omitzero"`
}

// checkNames refuses names declared by systems that are not valid UTF-8, because JSON would alter
// them.
func checkNames(s *state.Schema) error {
	names := slices.Concat(s.Commands, s.RunOrder, s.Subsystems)
	for _, system := range s.Systems {
		names = append(names, system.Name)
	}
	for _, f := range s.Fields {
		names = append(names, f.Owner, f.Name, f.World, f.Key, f.Subsystem)
		names = append(names, claimSubsystems(f.Claims)...)
	}
	for _, name := range names {
		if !utf8.ValidString(name) {
			return fmt.Errorf("the name %q is not UTF-8", name)
		}
	}
	return nil
}

func schemaToJSON(s *state.Schema) schemaJSON {
	return schemaJSON{
		Version: s.Version, Systems: s.Systems, RunOrder: s.RunOrder, Commands: s.Commands,
		Actions: mapSlice(s.Actions, func(a state.Action) actionJSON {
			return actionJSON{a.Seat, text(a.Name), a.Kind, a.Low, a.High, a.Initial}
		}),
		Fields: mapSlice(s.Fields, func(f state.Field) fieldJSON {
			return fieldJSON{
				Owner: f.Owner, Name: f.Name, Layout: f.Layout, Extent: f.Extent, Class: f.Class, World: f.World, SolverMemory: f.SolverMemory,
				Claims: mapSlice(f.Claims, func(c state.Claim) string { return c.System }), Info: f.Info, Parts: f.Parts,
				Key: f.Key, Subsystem: f.Subsystem, EveryFrame: f.EveryFrame, ClaimSubsystems: claimSubsystems(f.Claims),
			}
		}),
		Subsystems: s.Subsystems,
	}
}

// claimSubsystems returns the subsystem of each claim, or nil if none has one.
func claimSubsystems(claims []state.Claim) []string {
	if !slices.ContainsFunc(claims, func(c state.Claim) bool { return c.Subsystem != "" }) {
		return nil
	}
	return mapSlice(claims, func(c state.Claim) string { return c.Subsystem })
}

// parseClaims returns the field's claims, and reads the rows of each with the given function.
func (f *fieldJSON) parseClaims(rows func() state.Runs) []state.Claim {
	claims := mapSlice(f.Claims, func(system string) state.Claim { return state.Claim{System: system, Rows: rows()} })
	for i := range min(len(claims), len(f.ClaimSubsystems)) {
		claims[i].Subsystem = f.ClaimSubsystems[i]
	}
	return claims
}

func writeSchemaRows(c *chunkWriter, s *state.Schema) {
	var b []byte
	for _, f := range s.Fields {
		b = appendRuns(b[:0], f.Rows)
		for _, claim := range f.Claims {
			b = appendRuns(b, claim.Rows)
		}
		c.write(b)
	}
}

func (j *schemaJSON) parse(p *parser) *state.Schema {
	rows := func() state.Runs { return parseRuns(p, nil, scene.MaxRows) }
	return &state.Schema{
		Version: j.Version, Systems: j.Systems, RunOrder: j.RunOrder, Commands: j.Commands,
		Actions: mapSlice(j.Actions, func(a actionJSON) state.Action {
			return state.Action{Seat: a.Seat, Name: string(a.Name), Kind: a.Kind, Low: a.Low, High: a.High, Initial: a.Initial}
		}),
		Fields: mapSlice(j.Fields, func(f fieldJSON) state.Field {
			return state.Field{
				Owner: f.Owner, Name: f.Name, Layout: f.Layout, Extent: f.Extent, Class: f.Class, World: f.World, SolverMemory: f.SolverMemory,
				Rows:   rows(),
				Claims: f.parseClaims(rows),
				Info:   f.Info, Parts: f.Parts, Key: f.Key, Subsystem: f.Subsystem, EveryFrame: f.EveryFrame,
			}
		}),
		Subsystems: j.Subsystems,
	}
}

func appendRuns(b []byte, runs state.Runs) []byte {
	b = appendVarint(b, len(runs))
	end := scene.Row(0)
	for _, run := range runs {
		b = appendVarint(appendVarint(b, run[0]-end), run[1]-run[0])
		end = run[1]
	}
	return b
}

// parseRuns reads runs that must lie within [0, rows), and appends them to runs.
func parseRuns(p *parser, runs state.Runs, rows int) state.Runs {
	n, end := p.count(2), 0
	runs = slices.Grow(runs, n)
	for range n {
		start := end + p.varintInt(rows-end)
		end = start + p.varintInt(rows-start)
		runs = append(runs, state.Run{scene.Row(start), scene.Row(end)})
	}
	return runs
}
