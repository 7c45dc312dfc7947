package export

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/lsd/lsd/internal/base/fieldview"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// identity is how a table names an object.
type identity struct {
	row         scene.Row
	member, oid string
	eid         int64
}

func (j *job) identities() ([]identity, error) {
	rows, err := j.selectedRows()
	b, ids := j.header.Bundle, make([]identity, len(rows))
	for i, row := range rows {
		ids[i] = identity{row, b.MemberOf(row).ID, b.OID(row), b.EID(row)}
	}
	return ids, err
}

func (j *job) poses() error {
	ids, err := j.identities()
	if err != nil {
		return err
	}
	members, oids, eids, rows := make([]string, len(ids)), make([]string, len(ids)), make([]int64, len(ids)), make([]scene.Row, len(ids))
	for i, id := range ids {
		members[i], oids[i], eids[i], rows[i] = id.member, id.oid, id.eid, id.row
	}
	s := j.out
	tick, time, member, oid, eid := s.ints("tick"), s.ints("time_us"), s.textsFrom("member", members), s.textsFrom("oid", oids), s.eids()
	pose, alive := s.floatColumns("x", "y", "z", "qx", "qy", "qz", "qw"), s.bools("alive")
	extraFields, err := j.addFieldColumns(j.Fields, func(f *state.Field) bool {
		return f.Extent == state.PerObject || ofWorld(f)
	})
	if err != nil {
		return err
	}
	put := func(f *state.Frame) error {
		positions, rotations, living := f.Positions(), f.Rotations(), f.Alive()
		for from := 0; from < len(rows); {
			n := min(len(rows)-from, s.batchSpace())
			some := rows[from:][:n]
			fill(grow(&tick.Ints, n), f.Tick)
			fill(grow(&time.Ints, n), f.Micros())
			copy(grow(&member.Texts, n), members[from:])
			copy(grow(&oid.Texts, n), oids[from:])
			copy(grow(&eid.Ints, n), eids[from:])
			x, y, z, lives := grow(&pose[0].Floats, n), grow(&pose[1].Floats, n), grow(&pose[2].Floats, n), grow(&alive.Bools, n)
			for i, row := range some {
				p := &positions[row]
				x[i], y[i], z[i], lives[i] = p.X, p.Y, p.Z, living[row]
			}
			qx, qy, qz, qw := grow(&pose[3].Floats, n), grow(&pose[4].Floats, n), grow(&pose[5].Floats, n), grow(&pose[6].Floats, n)
			for i, row := range some {
				q := &rotations[row]
				qx[i], qy[i], qz[i], qw[i] = q.X, q.Y, q.Z, q.W
			}
			for _, e := range extraFields {
				for _, row := range some {
					e.put(f, "", int(row))
				}
			}
			if err := s.endRows(n); err != nil {
				return err
			}
			from += n
		}
		return nil
	}
	return s.overlap(func() error { return j.eachFrame(put) })
}

// attachedWorlds returns the names of the attached ECS worlds. A program's arrays and keyed tables
// name a world too, but it is not one of these.
func attachedWorlds(schema *state.Schema) []string {
	return slices.DeleteFunc(schema.Worlds(), func(world string) bool {
		return slices.ContainsFunc(schema.Fields, func(f state.Field) bool { return f.World == world && (f.Key != "" || fieldview.IsArray(&f)) })
	})
}

// entities writes the living entities of the attached worlds. It includes every component unless --fields names some.
func (j *job) entities() error {
	worlds, names := attachedWorlds(j.header.Schema), j.Fields
	if len(worlds) == 0 {
		return fault.New(fault.Usage, "the trace has no attached world").Hintf("the scene's own objects are in the table poses")
	}
	for _, f := range j.header.Schema.Fields {
		if j.Fields == nil && (f.Extent == state.PerEntity || j.isTag(&f)) {
			if name := trimPresence(f.ShortName()); len(worlds) == 1 {
				names = append(names, name)
			} else {
				names = append(names, trimPresence(f.Name))
			}
		}
	}
	s := j.out
	tick, time, member, oid := s.ints("tick"), s.ints("time_us"), s.texts("member"), s.texts("oid")
	extraFields, err := j.addFieldColumns(names, func(f *state.Field) bool {
		return f.Extent == state.PerEntity || f.Extent == state.PerWorld || j.isTag(f)
	})
	if err != nil {
		return err
	}
	return j.eachFrame(func(f *state.Frame) error {
		for _, world := range worlds {
			for _, index := range f.Entities(world) {
				tick.int(f.Tick)
				time.int(f.Micros())
				member.text(world)
				oid.text("#" + strconv.Itoa(index))
				for _, e := range extraFields {
					e.put(f, world, index)
				}
				if err := s.endRow(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (j *job) events() error {
	rows, err := j.selectedRows()
	if err != nil {
		return err
	}
	wanted := func(row scene.Row) bool {
		_, found := slices.BinarySearch(rows, row)
		return found || j.Object == ""
	}
	name := func(row scene.Row) string {
		if row == scene.NoRow {
			return ""
		}
		return j.header.Bundle.Ref(row)
	}
	s := j.out
	tick, time, system, event, a, b, data := s.ints("tick"), s.ints("time_us"), s.texts("system"), s.texts("event"), s.texts("a"), s.texts("b"), s.texts("data")
	if !slices.ContainsFunc(j.header.Schema.Fields, func(f state.Field) bool { return f.Extent == state.Events }) {
		return nil
	}
	joints, err := joint.Names(j.header.Bundle)
	if err != nil {
		return err
	}
	return j.eachFrame(func(f *state.Frame) error {
		for e := range f.Events() {
			if !wanted(e.A) && !wanted(e.B) {
				continue
			}
			text, err := eventData(e, joints)
			tick.int(f.Tick)
			time.int(f.Micros())
			system.text(e.System)
			event.text(e.Name)
			a.textOrEmpty(name(e.A))
			b.textOrEmpty(name(e.B))
			data.text(string(text))
			err = cmp.Or(err, s.endRow())
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// objects writes each object as it was authored, with the defaults filled in.
func (j *job) objects() error {
	ids, err := j.identities()
	if err != nil {
		return err
	}
	s := j.out
	row, member, oid, eid, name := s.ints("row"), s.texts("member"), s.texts("oid"), s.eids(), s.texts("name")
	pose := s.floatColumns("x", "y", "z", "qx", "qy", "qz", "qw", "scale_x", "scale_y", "scale_z")
	mesh, color, shader, enabled := s.texts("mesh"), s.floatColumns("color_r", "color_g", "color_b", "color_a"), s.texts("shader"), s.bools("enabled")
	b := j.header.Bundle
	for _, id := range ids {
		o, m := b.Object(id.row), b.MemberOf(id.row)
		first, _ := m.Rows()
		row.int(int64(id.row))
		member.text(id.member)
		oid.text(id.oid)
		eid.int(id.eid)
		name.textOrEmpty(o.Name)
		putFloats(pose, o.Position.X, o.Position.Y, o.Position.Z, o.Rotation.X, o.Rotation.Y, o.Rotation.Z, o.Rotation.W, o.Scale.X, o.Scale.Y, o.Scale.Z)
		mesh.text(o.Mesh)
		putFloats(color, m.Objects.Column("color").Numbers(int(id.row-first))...)
		shader.text(o.Shader)
		enabled.bool(o.Enabled)
		if err := s.endRow(); err != nil {
			return err
		}
	}
	return nil
}
