package view

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/lsd/lsd/internal/physics"
	"github.com/lsd/lsd/internal/physics/collide"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

const (
	// contactCap is how many contacts a page has of one tick. More would cover the picture.
	contactCap = 10_000
	// edgeCap is how many edges a run's wireframes may have in all. A shape beyond it is shown as its AABB.
	edgeCap = 300_000
)

// physicsData is a run's physics in the page's JSON. page/physics.js documents each key.
type physicsData struct {
	FirstJoint int                       `json:"firstJoint"`
	Joints     []jointData               `json:"joints"`
	Shapes     []shapeData               `json:"shapes"`
	Colliders  []colliderData            `json:"colliders"`
	Contacts   map[int64]json.RawMessage `json:"contacts"`
	Boxed      bool                      `json:"boxed,omitempty"`
	LeftOut    string                    `json:"leftOut,omitempty"`
}

type shapeData struct {
	Kind   string    `json:"kind"`
	Points []float64 `json:"points"`
	Edges  []int32   `json:"edges"`
}

type colliderData struct {
	Slot  int        `json:"slot"`
	Shape int        `json:"shape"`
	Role  string     `json:"role"`
	Scale [3]float64 `json:"scale"`
	Pose  []float64  `json:"pose,omitempty"`
}

// physicsLayout is the part of a [layout] that shows joints, colliders and contacts.
type physicsLayout struct {
	inspector *physics.Inspector
	data      physicsData
	slots     map[scene.Row]int // of the objects themselves
	readings  []readingCells
}

// addPhysics adds the joints' cells and the colliders' wireframes, if the run has physics.
func (l *layout) addPhysics(f *state.Frame, firstJoint int) {
	inspector := physics.NewInspector(f.Bundle, f.Schema)
	if inspector == nil {
		return
	}
	p := &physicsLayout{inspector: inspector, slots: map[scene.Row]int{}}
	p.data = physicsData{FirstJoint: firstJoint, Joints: []jointData{}, Shapes: []shapeData{}, Colliders: []colliderData{}, Contacts: map[int64]json.RawMessage{}}
	for i, s := range l.slots {
		if s.row != scene.NoRow && s.shape == nil {
			p.slots[s.row] = i
		}
	}
	l.physics = p
	p.addColliders()
	l.addJoints(f)
}

// physicsData returns nil if the run has no physics.
func (l *layout) physicsData() *physicsData {
	if l.physics == nil {
		return nil
	}
	return &l.physics.data
}

// slotOf returns an object's slot, or −1 if it is not shown.
func (p *physicsLayout) slotOf(object scene.Row) int {
	if slot, shown := p.slots[object]; shown {
		return slot
	}
	return -1
}

func (p *physicsLayout) addColliders() {
	type shapeKey struct {
		kind string
		own  *collide.Shape // nil where all shapes of the kind share a wireframe
	}
	indexOf, edges := map[shapeKey]int{}, 0
	for _, c := range p.inspector.Colliders {
		if p.slotOf(c.Object) < 0 {
			continue
		}
		unit, scale := c.Shape.Unit()
		key := shapeKey{kind: c.Shape.Kind().String()}
		if unit == nil {
			unit, key.own = c.Shape, c.Shape
		}
		if _, known := indexOf[key]; !known {
			w, kind := unit.Wireframe(), key.kind
			if edges+len(w.Edges) > edgeCap && (unit.Kind() == collide.KindHull || unit.Kind() == collide.KindMesh) {
				w, kind = boundsOf(unit), kind+", drawn as its bounding box"
				p.data.Boxed = true
			}
			edges += len(w.Edges)
			indexOf[key] = len(p.data.Shapes)
			p.data.Shapes = append(p.data.Shapes, shapeOf(kind, w))
		}
		data := colliderData{Slot: p.slotOf(c.Object), Shape: indexOf[key], Role: c.Role, Scale: [3]float64{scale.X, scale.Y, scale.Z}}
		if at, q := c.Local.Position, c.Local.Rotation; c.Local != (geom.Pose{Rotation: geom.Identity()}) {
			data.Pose = []float64{at.X, at.Y, at.Z, q.X, q.Y, q.Z, q.W}
		}
		p.data.Colliders = append(p.data.Colliders, data)
	}
}

// boundsOf returns the wireframe of a shape's AABB.
func boundsOf(s *collide.Shape) collide.Wireframe {
	box := s.Bounds(geom.Pose{Rotation: geom.Identity()})
	half := box.Max.Sub(box.Min).Scale(0.5)
	w := collide.Box(half).Wireframe()
	for i, corner := range w.Points {
		w.Points[i] = corner.Add(box.Min).Add(half)
	}
	return w
}

func shapeOf(kind string, w collide.Wireframe) shapeData {
	s := shapeData{Kind: kind}
	for _, p := range w.Points {
		s.Points = appendRounded(s.Points, p, 1e5)
	}
	for _, e := range w.Edges {
		s.Edges = append(s.Edges, e[0], e[1])
	}
	return s
}

// appendRounded appends a vector's parts as multiples of 1/scale, which keeps their JSON short.
func appendRounded(numbers []float64, v geom.Vec3, scale float64) []float64 {
	for _, x := range [3]float64{v.X, v.Y, v.Z} {
		numbers = append(numbers, math.Round(x*scale)/scale+0) // adding 0 turns −0 into 0
	}
	return numbers
}

// contacts returns the JSON of the contacts that the shown objects have in a frame. They vary in
// number, so they are no cells. It returns nil if the frame does not say what touches.
func (l *layout) contacts(f *state.Frame) json.RawMessage {
	p := l.physics
	if p == nil {
		return nil
	}
	all, known := p.inspector.Contacts(f)
	if !known {
		return nil
	}
	tick := struct {
		List [][]float64 `json:"list"`
		More int         `json:"more,omitempty"`
	}{List: [][]float64{}}
	for _, c := range all {
		switch {
		case p.slotOf(c.A) < 0 && p.slotOf(c.B) < 0:
		case len(tick.List) == contactCap:
			tick.More++
		default:
			tick.List = append(tick.List, p.numbersOf(f, c))
		}
	}
	text, _ := json.Marshal(tick) // only the NaN of a forged trace fails, and gives nil
	return text
}

// numbersOf flattens a contact. Its first object is one that is shown, and its points are offsets from that.
func (p *physicsLayout) numbersOf(f *state.Frame, c physics.Contact) []float64 {
	p.inspector.FindPoints(f, &c)
	if p.slotOf(c.A) < 0 {
		c.A, c.B, c.Normal = c.B, c.A, c.Normal.Neg()
	}
	numbers := []float64{float64(p.slotOf(c.A)), float64(p.slotOf(c.B))}
	if c.IsOverlap {
		return numbers
	}
	force, _ := strconv.ParseFloat(strconv.FormatFloat(c.Force, 'g', 4, 64), 64)
	numbers = appendRounded(append(numbers, force), c.Normal, 1e3)
	for _, point := range c.Points {
		numbers = appendRounded(numbers, point.Sub(f.Positions()[c.A]), 1e4)
	}
	return numbers
}
