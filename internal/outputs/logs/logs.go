// Package logs makes a trace of a table that something else has logged.
//
// The log is played as a system in a world of its own, and recorded like any other. Two rules let a
// diff find any cell that differs:
//
//   - Every row gets a tick, and no object has two rows in one tick.
//   - Every number is in a hashed field as it was written. Nothing is normalised or interpolated.
package logs

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"strings"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// systemName names both the member that has the objects and the system that owns the fields.
const systemName = "log"

// Limits on what a log may grow into. The first two bound the time that a small file can take.
const (
	maxEmptyTicks  = 1 << 22 // ticks at which no object has a row
	maxObjectTicks = 1 << 34 // objects times ticks
	maxFields      = 1 << 13 // fits the JSON of a trace's header
	maxCells       = 1 << 29 // rows times fields, which are all in memory
)

// Log is a table that has been read, with each row's object and tick.
type Log struct {
	Summary
	Warnings []*fault.Error

	name     string
	oids     []string    // in the order of a scene's rows
	objects  []scene.Row // by row of the table
	schedule schedule
	columns  columns
}

// Summary says what a log holds.
type Summary struct {
	Rows    int        `json:"rows"`
	Objects int        `json:"objects"`
	Ticks   int64      `json:"ticks"` // the last tick
	Fields  []string   `json:"fields"`
	Rate    scene.Rate `json:"-"`
}

// Read reads a log. A rate of 0 asks for one that suits its times.
func Read(fsys fs.FS, file string, rate scene.Rate) (*Log, error) {
	t, err := table.Open(fsys, file)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if t.Rows() == 0 {
		return nil, fault.New(fault.Scene, "the log has no rows").At(file).Hintf("check that it was written to its end")
	}
	l := &Log{name: strings.ToValidUTF8(strings.TrimSuffix(path.Base(file), path.Ext(file)), "?"), Warnings: t.UnnamedWarnings()}
	oidColumn, err := l.readObjects(t)
	if err != nil {
		return nil, err
	}
	times, err := l.readTimes(t)
	if err != nil {
		return nil, err
	}
	if err := l.readColumns(t, oidColumn, times); err != nil {
		return nil, err
	}
	if err := l.makeSchedule(t, times, rate); err != nil {
		return nil, err
	}
	l.Summary = Summary{Rows: t.Rows(), Objects: len(l.oids), Ticks: l.schedule.lastTick(), Fields: l.columns.names(), Rate: l.schedule.rate}
	if l.Ticks > maxObjectTicks/int64(l.Objects) {
		return nil, fault.New(fault.Limit, "%d objects over %d ticks are past the limit of %d for their product", l.Objects, l.Ticks, int64(maxObjectTicks)).
			At(file).Hintf("check that %s names objects and not rows, or split the log", oidColumn)
	}
	return l, nil
}

func (l *Log) warn(warning *fault.Error) { l.Warnings = append(l.Warnings, warning) }

// bundle returns a scene of the log's objects. They have every default, so that two logs of the same
// objects differ in their state alone.
func (l *Log) bundle() (*scene.Bundle, error) {
	o := scene.DefaultObject("")
	objects := &scene.Data{Port: "objects", Rows: len(l.oids), Columns: []scene.Column{
		{Name: "oid", Type: scene.TypeText, Texts: l.oids},
		{Name: "name", Type: scene.TypeText, Texts: []string{o.Name}},
		{Name: "position", Type: scene.TypeVector, Floats: []float64{0, 0, 0}},
		{Name: "rotation", Type: scene.TypeRotation, Floats: []float64{0, 0, 0, 1}},
		{Name: "scale", Type: scene.TypeVector, Floats: []float64{1, 1, 1}},
		{Name: "mesh", Type: scene.TypeText, Texts: []string{o.Mesh}},
		{Name: "color", Type: scene.TypeColor, Floats: []float64{float64(o.Color.R), float64(o.Color.G), float64(o.Color.B), float64(o.Color.A)}},
		{Name: "shader", Type: scene.TypeText, Texts: []string{o.Shader}},
		{Name: "enabled", Type: scene.TypeBool, Bools: []bool{o.Enabled}},
	}}
	b := &scene.Bundle{
		Name: l.name, Edition: scene.MaxEdition, Up: scene.UpZ, Rate: l.Rate, Substeps: 1,
		Members: []*scene.Member{{ID: systemName, Role: state.OwnerScene, Objects: objects}},
	}
	return b, b.Index()
}

// Record writes the log's trace to a file. progress, unless it is nil, is told of each tick.
func (l *Log) Record(ctx context.Context, file string, progress func(done, total int64)) error {
	bundle, err := l.bundle()
	if err != nil {
		return err
	}
	registry := runtime.Registry{}.With(runtime.System{Name: systemName, Version: 1, Load: l.load})
	w, err := runtime.Load(ctx, bundle, registry, runtime.Options{Workers: 1, Verbatim: true})
	if err != nil {
		return err
	}
	defer w.Close()
	// A checkpoint stores every object, so a log of many objects with few rows each has them less often.
	every := max(trace.DefaultCheckpointEvery, int64(l.Objects)*l.Ticks/int64(l.Rows))
	recorder, err := replay.Create(w, file, trace.Header{Detail: trace.Frames, CheckpointEvery: every, Settings: trace.Settings{Imported: true}})
	if err != nil {
		return err
	}
	for w.Tick() < l.Ticks {
		if err := recorder.Step(state.Input{}); err != nil {
			return cmp.Or(err, recorder.Interrupt())
		}
		if progress != nil {
			progress(w.Tick(), l.Ticks)
		}
	}
	return recorder.Close()
}
