package view

import (
	"cmp"
	"slices"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/physics/joint"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/physics"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// The cells from which a joint is drawn are those of its two mounts, and then whether it is enabled.
const (
	mountCells = 8 // the slot of the body, or −1 for the world; position and rotation in that
	jointCells = 2*mountCells + 1
)

// leftOutBody is the slot of a mount whose body the page does not show. Such a mount is given in the world.
const leftOutBody = -2

// shownJoint is a joint that a page shows as an object with no mesh.
type shownJoint struct {
	name, kind string
	rows       [2]int // in each run's table of joints, or −1
}

// joints returns the joints that have an end among the shown objects, matched between the runs by
// name. Their indices in the page follow those of the entities.
func (set *objectSet) joints() (joints []shownJoint) {
	indexOf := map[string]int{}
	for run, b := range set.bundles {
		rows, _ := joint.Rows(b) // physics plays no table that cannot be read
		if rows == nil {
			continue
		}
		isShown := map[scene.Row]bool{}
		for _, pair := range set.shown {
			isShown[pair[run]] = true
		}
		for i, r := range rows {
			if !isShown[r.A] && (!r.B.Set || !isShown[r.B.Value]) {
				continue
			}
			if _, known := indexOf[r.Name]; !known {
				indexOf[r.Name] = len(joints)
				joints = append(joints, shownJoint{r.Name, r.Kind, [2]int{-1, -1}})
			}
			joints[indexOf[r.Name]].rows[run] = i
		}
	}
	return joints
}

// appendJointNames is [objectSet.names] for the joints. They are named as the gate names them.
func (set *objectSet) appendJointNames(refs, names []string) (_, _ []string) {
	for _, j := range set.joints() {
		refs = append(refs, report.EscapeControls(physics.System+"/"+j.name))
		names = append(names, j.kind+" joint")
	}
	return refs, names
}

// jointIndices is [objectSet.indicesOf] for the joints.
func (set *objectSet) jointIndices(names []objectName) (indices []int) {
	for i, j := range set.joints() {
		if slices.Contains(names, objectName{physics.System, j.name}) {
			indices = append(indices, set.len()+i)
		}
	}
	return indices
}

// jointData is a joint in the page's JSON.
type jointData struct {
	Kind string   `json:"kind"`
	At   int      `json:"at"`
	Min  *float64 `json:"min,omitempty"`
	Max  *float64 `json:"max,omitempty"`
}

// jointReading is one of the values that joints have. units has an entry for each kind of joint that has it.
type jointReading struct {
	name    string
	kind    partKind // by default a float
	units   map[string]string
	onlyIf  func(*joint.State) bool
	value   func(*joint.State) float64
	isExtra bool // version 1 lacks it
}

func jointReadings() []jointReading {
	byKind := func(angular, linear string) map[string]string {
		return map[string]string{"hinge": angular, "ball": angular, "slider": linear, "distance": linear}
	}
	forces, flags := byKind("N·m", "N"), byKind("", "")
	forces["ball"], forces["fixed"], flags["fixed"] = "N", "N", ""
	hasMotor := func(j *joint.State) bool { return j.Motor.Set }
	return []jointReading{
		{name: "position", units: byKind("rad", "m"), value: func(j *joint.State) float64 { return j.Reading.Position }},
		{name: "speed", units: byKind("rad/s", "m/s"), value: func(j *joint.State) float64 { return j.Speed }},
		{name: "force", units: forces, value: func(j *joint.State) float64 { return j.Force }},
		{name: "target", units: byKind("", ""), onlyIf: hasMotor, value: func(j *joint.State) float64 { return j.Target }},
		{name: "motor_force", units: byKind("N·m", "N"), onlyIf: hasMotor, isExtra: true, value: func(j *joint.State) float64 { return j.MotorForce }},
		{name: "twist", units: map[string]string{"ball": "rad"}, isExtra: true, value: func(j *joint.State) float64 { return j.Twist }},
		{name: "enabled", kind: kindBool, units: flags, isExtra: true, value: func(j *joint.State) float64 { return j.Enabled }},
	}
}

// readingCells is the place of one reading, in one unit, among the cells.
type readingCells struct {
	value  func(*joint.State) float64
	at     int
	joints []int // rows of the table of joints
}

// addJoints adds the fields of the joints' slots.
func (l *layout) addJoints(f *state.Frame) {
	p, states := l.physics, l.physics.inspector.Joints(f)
	first := p.data.FirstJoint
	for _, s := range l.slots[first:] {
		if s.joint >= len(states) { // the joints do not load, so the trace is forged
			return
		}
		j := &states[s.joint]
		data := jointData{Kind: j.Kind, At: l.reserve(jointCells)}
		if j.Min.Set {
			data.Min = &j.Min.Value
		}
		if j.Max.Set {
			data.Max = &j.Max.Value
		}
		p.data.Joints = append(p.data.Joints, data)
	}
	_, hasExtras := f.Schema.Index(physics.System, joint.ExtraField)
	for _, r := range jointReadings() {
		if hasExtras || !r.isExtra {
			l.addReading(r, states)
		}
	}
	if first < len(l.slots) {
		// The page follows a joint by the cells that are an object's position.
		l.fields = append(l.fields, field{
			Name: "anchor", Unit: "m", At: l.fields[positionField].At + 3*first, Parts: partsNamed("xyz", kindFloat),
			Rows: state.Runs{{scene.Row(first), scene.Row(len(l.slots))}},
		})
	}
}

// addReading adds a field for each unit in which some joint has a reading.
func (l *layout) addReading(r jointReading, states []joint.State) {
	var fields []field
	var cells []readingCells
	for slot := l.physics.data.FirstJoint; slot < len(l.slots); slot++ {
		row := l.slots[slot].joint
		unit, has := r.units[states[row].Kind]
		if !has || r.onlyIf != nil && !r.onlyIf(&states[row]) {
			continue
		}
		at := slices.IndexFunc(fields, func(f field) bool { return f.Unit == unit })
		if at < 0 {
			at = len(fields)
			fields = append(fields, field{Name: r.name, Unit: unit, Parts: []part{{Kind: cmp.Or(r.kind, kindFloat)}}})
			cells = append(cells, readingCells{value: r.value})
		}
		fields[at].Rows = fields[at].Rows.With(scene.Row(slot))
		cells[at].joints = append(cells[at].joints, row)
	}
	for i := range fields {
		fields[i].At = l.reserve(len(cells[i].joints))
		cells[i].at = fields[i].At
	}
	l.fields = append(l.fields, fields...)
	l.physics.readings = append(l.physics.readings, cells...)
}

func (l *layout) putJoints(f *state.Frame) {
	p := l.physics
	if len(p.data.Joints) == 0 {
		return
	}
	states := p.inspector.Joints(f)
	inWorld := func(m joint.Mount) geom.Pose {
		if m.Object == scene.NoRow {
			return m.Frame
		}
		return geom.Pose{Position: f.Positions()[m.Object], Rotation: f.Rotations()[m.Object]}.Mul(m.Frame)
	}
	for i, data := range p.data.Joints {
		slot := p.data.FirstJoint + i
		j := &states[l.slots[slot].joint]
		anchor := geom.Pose{Position: inWorld(j.Mounts[0]).Position, Rotation: geom.Identity()}
		l.putDrawn(slot, anchor, geom.Vec3{X: 1, Y: 1, Z: 1}, jointColor(), j.Present)
		for end, m := range j.Mounts {
			body, frame := p.slotOf(m.Object), m.Frame
			if body < 0 && m.Object != scene.NoRow {
				body, frame = leftOutBody, inWorld(m)
			}
			at, q := frame.Position, frame.Rotation
			l.put(data.At+end*mountCells, float64(body), at.X, at.Y, at.Z, q.X, q.Y, q.Z, q.W)
		}
		l.put(data.At+2*mountCells, j.Enabled)
	}
	for _, r := range p.readings {
		for i, row := range r.joints {
			l.put(r.at+i, r.value(&states[row]))
		}
	}
}

// jointColor marks a joint in the list of objects.
func jointColor() scene.Color { return scene.Color{R: 1, G: 0.82, B: 0.29, A: 1} }
