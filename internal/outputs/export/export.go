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
	Table    string
	Fields   []string // further columns, each "name" or "system.name"
	Object   string   // a glob; empty for all
	From, To scene.Moment
	Every    int64
}

// Summary says what was exported.
type Summary struct {
	Rows     int64
	Warnings []*fault.Error
}

// job holds the state of one export.
type job struct {
	Request
	ctx      context.Context
	reader   *trace.Reader
	header   trace.Header
	options  replay.Options
	ticks    tickrange.Ticks
	out      *tableBuilder
	unframed []*state.Field // requested fields that stored frames do not have
	warnings []*fault.Error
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
		"events":   {write: (*job).events, labels: true, objects: true, ticks: true, every: true},
		"joints":   {write: (*job).joints, labels: true, ticks: true, every: true},
		"readouts": {write: (*job).readouts, labels: true, objects: true, ticks: true, every: true},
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
	k, known := kinds()[req.Table]
	if own := systemTables(r.Header().Schema); slices.Contains(own, req.Table) {
		k = kind{write: (*job).systemTable, labels: true, ticks: true, every: true}
	} else if !known {
		return Summary{}, fault.New(fault.Usage, "there is no table %q", req.Table).Suggest(req.Table, append(Tables(), own...))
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
	err := k.write(j)
	if err == nil {
		err = j.out.close()
	}
	return Summary{Rows: j.out.total, Warnings: j.warnings}, err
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
	glob := j.Object
	if glob == "" {
		glob = "*"
	}
	if rows := j.header.Bundle.Match(glob); rows != nil {
		return rows, nil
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
