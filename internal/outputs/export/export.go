// Package export writes the contents of a trace as a table, a project or a glTF animation.
//
// Tables are streamed in batches, so their memory does not grow with the trace's length.
package export

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// Request says what to export.
type Request struct {
	Table    string   // empty for the default, which is poses or, in a scene with no objects, world
	Fields   []string // further columns, each "name" or "system.name"
	Object   string   // a glob; empty for all
	From, To scene.Moment
	Every    int64
}

// Summary says what was exported.
type Summary struct {
	Table    string
	Rows     int64
	Warnings []*fault.Error
}

// job holds the state of one export.
type job struct {
	Request
	ctx       context.Context
	reader    *trace.Reader
	header    trace.Header
	options   replay.Options
	ticks     tickrange.Ticks
	out       *tableBuilder
	unframed  []*state.Field // requested fields that stored frames do not have
	firstRows []int          // the rows of each field at tick 0, once an array has needed them
	warnings  []*fault.Error
}

// kind is one table that can be exported.
type kind struct {
	write           func(*job) error
	labels          bool // it has the trace's labels as columns
	fields, objects bool // it accepts Request.Fields; it accepts Request.Object
	ticks, every    bool // it accepts Request.From and To; it accepts Request.Every
}

func kinds() map[string]kind {
	return map[string]kind{
		"poses":    {write: (*job).poses, labels: true, fields: true, objects: true, ticks: true, every: true},
		"entities": {write: (*job).entities, labels: true, fields: true, ticks: true, every: true},
		"world":    {write: (*job).world, labels: true, fields: true, ticks: true, every: true},
		"events":   {write: (*job).events, labels: true, objects: true, ticks: true, every: true},
		"joints":   {write: (*job).joints, labels: true, ticks: true, every: true},
		"readouts": {write: (*job).readouts, labels: true, objects: true, ticks: true, every: true},
		"sounds":   {write: (*job).sounds, labels: true, objects: true, ticks: true},
		"hashes":   {write: (*job).hashes, labels: true, ticks: true, every: true},
		"objects":  {write: (*job).objects, labels: true, objects: true},
		"inputs":   {write: (*job).inputs, ticks: true},
		"commands": {write: (*job).commands, ticks: true},
	}
}

// Tables returns the names of the tables that can be exported.
func Tables() []string { return slices.Sorted(maps.Keys(kinds())) }

// Table writes one table of a trace.
func Table(ctx context.Context, out io.Writer, format table.Format, r *trace.Reader, req Request, opts replay.Options) (Summary, error) {
	if req.Table == "" {
		req.Table = "poses"
		if r.Header().Bundle.Len() == 0 {
			req.Table = "world"
		}
	}
	if req.Table == "poses" && req.Fields == nil && r.Header().Settings.Imported {
		req.Fields = logFields(r.Header().Schema)
	}
	k, err := kindOf(req.Table, r.Header().Schema)
	if err != nil {
		return Summary{}, err
	}
	j := &job{Request: req, ctx: ctx, reader: r, header: r.Header(), options: opts, out: &tableBuilder{out: out, format: format}}
	j.options.Progress = nil
	if err := j.check(k); err != nil {
		return Summary{}, err
	}
	j.out.progress = func(tick int64) {
		if opts.Progress != nil {
			opts.Progress(tick-j.ticks.First, j.ticks.Last-j.ticks.First)
		}
	}
	if k.labels {
		j.out.labels = j.header.Labels
	}
	err = k.write(j)
	if err == nil {
		err = j.out.close()
	}
	return Summary{Table: req.Table, Rows: j.out.total, Warnings: j.warnings}, err
}

// logFields returns the names of the fields of an imported log, which are all exported by default.
func logFields(schema *state.Schema) (names []string) {
	for _, f := range schema.Fields {
		_, ofScene := schema.Index(state.OwnerScene, f.Name)
		_, ofRuntime := schema.Index(state.OwnerRuntime, f.Name)
		switch {
		case f.Owner == state.OwnerScene || f.Extent != state.PerObject:
		case ofScene || ofRuntime || slices.Contains([]string{"tick", "time_us", "member", "eid"}, f.Name):
			names = append(names, f.FullName())
		default:
			names = append(names, f.Name)
		}
	}
	return names
}

// kindOf finds a table by its name. The built-in names come first.
func kindOf(name string, schema *state.Schema) (kind, error) {
	k, known := kinds()[name]
	if keyed := fieldview.Tables(schema); name == "entities" && keyed != nil && len(attachedWorlds(schema)) == 0 {
		k.objects = true
		k.write = func(j *job) error { return j.keyedRows(keyed) }
	}
	if !known {
		k, known = fieldTable(schema, name)
	}
	if !known {
		return k, fault.New(fault.Usage, "there is no table %q", name).Suggest(name, append(Tables(), systemTables(schema)...))
	}
	return k, nil
}

func (j *job) check(k kind) (err error) {
	for _, flag := range []struct {
		name         string
		given, takes bool
	}{
		{"--fields", j.Fields != nil, k.fields}, {"--object", j.Object != "", k.objects},
		{"--from", j.From.IsSet(), k.ticks}, {"--to", j.To.IsSet(), k.ticks}, {"--every", j.Every > 1, k.every},
	} {
		if flag.given && !flag.takes {
			return fault.New(fault.Usage, "%s does not apply to the table %s", flag.name, j.Table).Hintf("leave it out")
		}
	}
	j.ticks, err = tickrange.Range{From: j.From, To: j.To, Every: j.Every}.Of(j.reader)
	return err
}

// selectedRows returns the rows of the objects that the request's glob matches.
func (j *job) selectedRows() ([]scene.Row, error) {
	glob := cmp.Or(j.Object, "*")
	if rows := j.header.Bundle.Match(glob); rows != nil || j.Object == "" {
		return rows, nil
	}
	for _, i := range fieldview.Tables(j.header.Schema) {
		if f := &j.header.Schema.Fields[i]; strings.HasPrefix(glob, f.Name+"/") && j.Table != "" {
			return nil, fault.New(fault.Usage, "no object matches %q", glob).Hintf("for the rows of a keyed table, add --table %s", f.FullName())
		}
	}
	return nil, fault.New(fault.Usage, "no object matches %q", glob).Hintf("`lsd export --table objects` lists the oids; * stands for any text")
}

// eachFrame calls fn with the frame of each selected tick that is available.
func (j *job) eachFrame(fn func(*state.Frame) error) error {
	player := replay.NewPlayer(j.ctx, j.reader, j.options)
	defer player.Close()
	frameAt, err := j.frameSource(player)
	if err != nil {
		return err
	}
	warning, err := j.ticks.Each(j.ctx, player, func(tick int64) error {
		frame, err := frameAt(tick)
		if err != nil {
			return err
		}
		defer j.out.progress(tick)
		return fn(frame)
	})
	if warning != nil {
		j.warnings = append(j.warnings, warning)
	}
	return err
}

// eachRecord calls fn with the record of each selected tick.
func (j *job) eachRecord(fn func(*trace.Record) error) error {
	cursor, err := j.reader.From(j.ticks.First)
	if err != nil {
		return err
	}
	for cursor.Next() && cursor.Record().Tick <= j.ticks.Last {
		record := cursor.Record()
		if (record.Tick-j.ticks.First)%j.Every == 0 {
			err = fn(record)
		}
		err = cmp.Or(err, j.ctx.Err())
		if err != nil {
			return err
		}
		j.out.progress(record.Tick)
	}
	return cursor.Err()
}
