package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/outputs/describe"
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/systems/program"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func printReport(p *printer, r *describe.Report) {
	if r.Object != nil {
		printObject(p, r)
		return
	}
	s := r.Scene
	length := count(s.Ticks, "tick")
	if s.OpenEnded {
		length = "until its program closes,"
	}
	p.line(strong.s(s.Name), plain.f(": %s, %s at %s, %s up%s", count(s.Objects, "object"), length, s.Rate.Label(), s.UpAxis, when(s.Pure, ", pure")))
	memory := joinNonEmpty(formatBytes(r.Memory.StateBytes)+" of state", when(r.Memory.DerivedBytes > 0, formatBytes(r.Memory.DerivedBytes)+" derived"),
		when(r.Memory.FileBytes > 0, formatBytes(r.Memory.FileBytes)+" of files"))
	p.table(slices.Concat([][]styled{{faint.s("tick"), plain.f("%d (%s)", r.Tick, timeAt(s.Rate, r.Tick, r.TimeUS))}}, hashRows(&r.Hashes), [][]styled{{faint.s("memory"), plain.s(memory)}}))
	printNotes(p, r.Notes)
	if r.Trace != nil {
		p.section("Trace", traceRows(r.Trace))
	}
	p.section("Readouts", readoutRows(r.Readouts))
	p.section("Members", memberRows(r.Members))
	p.section("Parameters", paramRows(r.Members))
	p.section("Systems, in run order", systemRows(r.Systems, r.Members))
	p.section("Claims", claimRows(r.Claims))
	p.section("Fields", fieldRows(r.Fields))
	p.section("Seats", seatRows(r.Seats))
	p.section("Commands", commandRows(r.Commands))
	for _, w := range r.Worlds {
		p.section("World "+w.Name, worldRows(w))
	}
}

func printNotes(p *printer, notes []string) {
	for _, note := range notes {
		p.line(faint.s("  note: " + note))
	}
}

func printObject(p *printer, r *describe.Report) {
	o := r.Object
	drawnAs := o.Mesh + strings.Join(o.Shapes, " + ") // it has one or the other
	p.line(strong.s(o.Member+"/"+o.OID), plain.f(" at tick %d (%s)", r.Tick, timeAt(r.Scene.Rate, r.Tick, r.TimeUS)),
		faint.s("  "+joinNonEmpty(when(o.Name != "", fmt.Sprintf("%q", o.Name)), drawnAs, fmt.Sprint("row ", o.Row), when(o.EID != "", "eid "+o.EID))))
	var rows [][]styled
	for _, d := range o.Details {
		rows = append(rows, []styled{accent.s(d.Name), faint.s(d.Writer), plain.s(report.Abbreviate(d.Value) + " " + d.Unit)})
	}
	p.table(rows)
	others := func(out describe.Readout) bool { return out.Member != o.Member || out.OID != o.OID }
	p.section("Readouts", readoutRows(slices.DeleteFunc(slices.Clone(r.Readouts), others)))
}

func readoutRows(readouts []describe.Readout) (rows [][]styled) {
	for _, r := range readouts {
		rows = append(rows, []styled{accent.s(r.Name), faint.s(r.OID), plain.s(r.Value.String())})
	}
	return rows
}

func traceRows(t *describe.Trace) [][]styled {
	ending := fmt.Sprintf("%s at tick %d, state_hash %v", t.Outcome, t.Ticks, t.End.State) + when(t.Reason != "", "; "+t.Reason)
	if t.Failure != nil {
		ending, _, _ = strings.Cut("failed: "+t.Failure.Error(), program.StderrHeading) // --json has the rest
	}
	rows := [][]styled{
		{faint.s("file"), plain.f("%s, format %d, detail %s%s", formatBytes(t.Bytes), t.Format, t.Detail, when(t.Live, ", recorded live")+when(t.FirstTick > 0, fmt.Sprintf(", from tick %d", t.FirstTick)))},
		{faint.s("ending"), plain.s(ending)},
		{faint.s("stores"), plain.s(t.Stores)},
	}
	for _, row := range [][2]string{{"scene", t.Scene}, {"example", t.Example}, {"set", joinNonEmpty(t.Sets...)}} {
		if row[1] != "" {
			rows = append(rows, []styled{faint.s(row[0]), plain.s(row[1])})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t.Labels)) {
		rows = append(rows, []styled{faint.s("label"), plain.s(key + "=" + t.Labels[key])})
	}
	if t.Imported {
		rows = append(rows, []styled{faint.s("imported"), plain.s("from a log, so it cannot be replayed")})
	} else if t.Lacks != nil {
		rows = append(rows, []styled{caution.s("lacks"), plain.f("%s: only the stored ticks can be shown", joinNonEmpty(t.Lacks...))})
	}
	return rows
}

func memberRows(members []describe.Member) (rows [][]styled) {
	for _, m := range members {
		var notes []string
		for _, port := range m.Ports {
			notes = append(notes, port.Name+": "+cmp.Or(port.File, count(port.Rows, "row")))
		}
		notes = append(notes, when(m.Window.Start.IsSet(), "from "+m.Window.Start.String()), when(m.Window.End.IsSet(), "until "+m.Window.End.String()))
		rows = append(rows, []styled{accent.s(m.ID), plain.s(m.Role), faint.s(joinNonEmpty(notes...))})
	}
	return rows
}

func paramRows(members []describe.Member) (rows [][]styled) {
	for _, m := range members {
		for _, p := range m.Params {
			if m.Role != state.OwnerScene || string(p.Value) != `""` {
				value := string(p.Value)
				rows = append(rows, []styled{accent.s(m.ID + "." + p.Name), plain.s(when(value != "null", value+" "+p.Unit)), faint.s(infoText(p.Info))})
			}
		}
	}
	return rows
}

// infoText formats everything in an Info except its unit.
func infoText(i scene.Info) string {
	bounds := ""
	switch {
	case i.Min != nil && i.Max != nil:
		bounds = fmt.Sprintf("%v to %v", *i.Min, *i.Max)
	case i.Min != nil:
		bounds = fmt.Sprint("at least ", *i.Min)
	case i.Max != nil:
		bounds = fmt.Sprint("at most ", *i.Max)
	}
	step := when(i.Step != 0, fmt.Sprint("in steps of ", i.Step))
	rest := joinNonEmpty(i.Label, bounds, step, strings.Join(i.Choices, "|"), i.Widget, when(i.ReadOnly, "read-only"), when(i.Runtime, "runtime"))
	return strings.TrimSpace(when(i.Group != "", "["+i.Group+"] ") + rest)
}

func systemRows(systems []describe.System, members []describe.Member) (rows [][]styled) {
	for _, s := range systems {
		if s.Missing && slices.ContainsFunc(members, func(m describe.Member) bool { return m.ID == s.Name && m.Role == program.Name }) {
			rows = append(rows, []styled{accent.s(s.Name), plain.f("v%d", s.Version), faint.s("a program")})
			continue
		}
		if s.Missing {
			rows = append(rows, []styled{accent.s(s.Name), plain.f("v%d", s.Version), caution.s("not in this program")})
			continue
		}
		rows = append(rows, []styled{accent.s(s.Name), plain.f("v%d", s.Version), plain.s(joinNonEmpty(append(s.Phases, when(s.Paused, "paused"))...)), faint.s(s.Description)})
		facts := []string{string(s.Detail)}
		for _, name := range slices.Sorted(maps.Keys(s.Counters)) {
			facts = append(facts, name+" "+withCommas(s.Counters[name]))
		}
		if text := joinNonEmpty(facts...); text != "" {
			rows = append(rows, []styled{{}, {}, faint.s(text)})
		}
	}
	return rows
}

func claimRows(claims []describe.Claim) (rows [][]styled) {
	for _, c := range claims {
		if c.System != c.Owner { // a system's own fields are listed under Fields
			rows = append(rows, []styled{accent.s(c.System + when(c.Subsystem != "", "/"+c.Subsystem)), plain.s(c.Field), faint.s(count(c.Objects, "object"))})
		}
	}
	return rows
}

func fieldRows(fields []describe.Field) (rows [][]styled) {
	for _, f := range fields {
		extent := count(f.Rows, map[state.Extent]string{
			state.PerObject: "object", state.PerEntity: "slot", state.PerWorld: "value", state.Table: "row", state.Events: "event",
		}[f.Extent])
		value := ""
		if f.Value != nil {
			value = "= " + report.Abbreviate(*f.Value)
		}
		rows = append(rows, []styled{
			accent.s(f.Owner + "." + f.Name), plain.s(f.Type), plain.s(extent),
			faint.s(joinNonEmpty(when(f.Class != state.Hashed, string(f.Class)), strings.TrimSpace(value+" "+f.Unit), infoText(f.Info),
				when(f.Subsystem != "", "by "+f.Owner+"/"+f.Subsystem))),
		})
		for _, part := range f.Parts {
			rows = append(rows, []styled{plain.s("  " + part.Name), {}, {}, faint.s(joinNonEmpty(part.Unit, infoText(part.Info)))})
		}
	}
	return rows
}

func seatRows(seats []describe.Seat) (rows [][]styled) {
	for _, s := range seats {
		var actions []string
		for _, a := range s.Actions {
			actions = append(actions, fmt.Sprintf("%s (%s)", a.Name, a.Kind))
		}
		rows = append(rows, []styled{accent.f("%d", s.Seat), plain.s(joinNonEmpty(actions...))})
	}
	return rows
}

func commandRows(commands []runtime.CommandInfo) (rows [][]styled) {
	for _, c := range commands {
		var keys []string
		for _, key := range c.Payload {
			keys = append(keys, key.Name+when(!key.Required, "?"))
		}
		rows = append(rows, []styled{accent.s(c.Name), faint.s(joinNonEmpty(keys...))})
	}
	return rows
}

func worldRows(w runtime.WorldInfo) [][]styled {
	var components, resources, queries, systems []string
	for _, c := range w.Components {
		components = append(components, fmt.Sprintf("%s (%s)", c.Name, withCommas(int64(c.Count))))
	}
	for _, r := range w.Resources {
		resources = append(resources, r.Name)
	}
	for _, q := range w.Queries {
		queries = append(queries, fmt.Sprintf("%s (%s)", strings.Join(append([]string{strings.Join(q.Required, " + ")}, q.Excluded...), " − "), withCommas(int64(q.Matches))))
	}
	for _, s := range w.Systems {
		systems = append(systems, fmt.Sprintf("%s (%s)", s.Name, s.Bucket))
	}
	if w.Name == state.OwnerScene { // its components are already listed under Fields
		components = []string{withCommas(int64(len(components)))}
	}
	rows := [][]styled{{faint.s("entities"), plain.f("%s in %s", withCommas(int64(w.Entities)), formatBytes(w.Bytes))}}
	for i, items := range [][]string{components, resources, queries, slices.Compact(systems)} {
		if items != nil {
			rows = append(rows, []styled{faint.s([]string{"components", "resources", "queries", "systems"}[i]), plain.s(joinNonEmpty(items...))})
		}
	}
	return rows
}
