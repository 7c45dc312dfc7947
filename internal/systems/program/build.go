package program

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
)

// build starts a member's program, and adds what it declares to the scene.
func (h *Host) build(src *scene.Source) error {
	m := src.Member
	s, err := settingsOf(m, src.Rate)
	if err != nil {
		return err
	}
	if h.live == nil && len(m.Program.Command) == 0 {
		return fault.New(fault.Scene, "%s is a program, and only a manifest on disk starts one", m.ID).Hintf("save the scene in a folder")
	}
	folder := m.Program.Folder
	var c *session
	if ctx := cmp.Or(h.Context, context.Background()); h.live != nil {
		folder = "." // lsd shares its working folder with the program that started it
		c, err = h.live.connect(ctx, m, s)
	} else {
		c, err = h.connect(ctx, m, s)
	}
	if err != nil {
		return startFault(m, err)
	}
	m.Program.Keep(c)
	addToScene(src, c, folder)
	return s.checkParams(m.ID, c.decl)
}

// connect starts a member's process, and reads up to its tick 0.
func (h *Host) connect(ctx context.Context, m *scene.Member, s settings) (*session, error) {
	if len(m.Program.Command) == 0 || h.live != nil {
		return nil, errors.New("the program cannot be started again, because lsd did not start it")
	}
	process, err := h.start(m.Program)
	if err != nil {
		return nil, errors.New("the program cannot be started: " + err.Error())
	}
	return connect(ctx, s, process.Pipes, process)
}

// startFault returns the error of a program that did not get to tick 0.
func startFault(m *scene.Member, err error) error {
	if _, isFault := errors.AsType[*fault.Error](err); isFault {
		return err
	}
	e := fault.New(fault.Run, "tick 0: system %s failed: %w", m.ID, err)
	if errors.Is(err, errPastLimit) {
		e.Hint = "declare fewer or smaller ones; many values of one kind can be one array of the world, or the rows of a table"
	}
	return e
}

// addToScene adds a program's objects as they are at tick 0, and says how they and its tables are
// drawn. Its mesh files are named from folder.
func addToScene(src *scene.Source, c *session, folder string) {
	d, plain := c.decl, scene.DefaultObject("")
	objects := make([]scene.Object, len(d.Objects))
	for i, o := range d.Objects {
		objects[i] = o.apply(plain, o.OID, folder)
		for _, declared := range o.Shapes {
			shape := plain
			shape.Color = objects[i].Color
			shape = declared.apply(shape, o.OID, folder)
			setSceneField(&shape, "position", declared.Position)
			setSceneField(&shape, "rotation", declared.Rotation)
			src.AddShape(shape)
		}
	}
	for i := range d.Fields {
		f := &d.Fields[i]
		for k := 0; f.ofScene && k < f.values(); k++ {
			numbers := f.decode(f.in(c.reply.fields)[k*f.size:])
			setSceneField(&objects[f.First+k], f.Name, numbers[:])
		}
	}
	for _, o := range objects {
		src.Add(o)
	}
	for _, t := range d.Tables {
		src.AddEntities(t.apply(plain, t.Name, folder))
	}
}

// apply returns an object with the given oid, and with what the look says in place of its own.
func (l look) apply(o scene.Object, oid, folder string) scene.Object {
	o.OID, o.Mesh = oid, cmp.Or(l.Mesh, o.Mesh)
	if filepath.Ext(o.Mesh) != "" && !filepath.IsAbs(o.Mesh) { // no built-in mesh has an extension
		o.Mesh = filepath.Join(folder, o.Mesh)
	}
	setSceneField(&o, "scale", l.Scale)
	setSceneField(&o, "color", l.Color)
	return o
}

// setSceneField sets one of the scene's own fields of an object. It leaves out what a scene cannot
// hold, such as a NaN, which the world then reports at tick 0 with its object.
func setSceneField(o *scene.Object, name string, values []float64) {
	if values == nil || slices.ContainsFunc(values, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat32) }) {
		return
	}
	var numbers [4]float64
	copy(numbers[:], values)
	switch name {
	case "position":
		o.Position = toVector(numbers)
	case "rotation":
		if q := toRotation(numbers); q != (geom.Quat{}) {
			o.Rotation = q
		}
	case "scale":
		o.Scale = toVector(numbers)
	case "color":
		o.Color = toColor(numbers)
	default:
		o.Enabled = toEnabled(numbers)
	}
}
