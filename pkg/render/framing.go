package render

import (
	"iter"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/render/stream"
	"github.com/lsd/lsd/pkg/state"
)

const (
	framingFov    = 35.0 // degrees
	fillFraction  = 0.9  // of the picture's width or height
	groundRatio   = 20   // times the median object's radius, past which one beneath the rest is ground
	sceneryRatio  = 100  // and past which it is scenery wherever it is
	pullBackRatio = 1.9  // times as far off as the camera may go to take scenery in
)

// Framing finds one camera that takes in the objects of some frames, from the front,
// the right and above. It leaves out a floor or other scenery that would dwarf the
// rest, and whatever has fallen far below the floor.
type Framing struct {
	renderer   *Renderer
	rotation   geom.Quat
	slopes     [2]float64     // of the sides and the top of what the camera takes in
	normals    [6]geom.Vec3   // outward: of those four planes, then ahead and back
	objects    []framedObject // by row
	killHeight float64        // the height below which an object has fallen off the floor
	added      bool
}

// part is one object over all the frames.
type framedObject struct {
	shape                   *stream.Shape
	centerHeight, topHeight float64 // the authored heights of its middle and its top
	hull                    hull
	radius                  float64
	seen, notFloorLike      bool // in some frame it was there; it was not flat and level
}

// hull is how far something reaches along each normal.
type hull [6]float64

func (h hull) union(g hull) hull {
	for i := range h {
		h[i] = max(h[i], g[i])
	}
	return h
}

func emptyHull() hull { return hull(slices.Repeat([]float64{math.Inf(-1)}, len(hull{}))) }

// NewFraming starts a framing for pictures of a size, or of the default one for 0 by 0.
func (r *Renderer) NewFraming(width, height int) *Framing {
	if width < 1 || height < 1 {
		width, height = DefaultWidth, DefaultHeight
	}
	up := r.bundle.Up.Vector()
	f := &Framing{renderer: r, rotation: LookAt(appearance.DefaultEyeDirection(r.bundle.Up), geom.Vec3{}, r.bundle.Up, framingFov).Rotation, objects: make([]framedObject, len(r.slots))}
	tall := fillFraction * geom.Tan(framingFov*math.Pi/360)
	wide := tall * float64(width) / float64(height)
	f.slopes = [2]float64{wide, tall}
	for i, n := range []geom.Vec3{{X: 1, Z: wide}, {X: -1, Z: wide}, {Y: 1, Z: tall}, {Y: -1, Z: tall}, {Z: -1}, {Z: 1}} {
		f.normals[i] = f.rotation.Rotate(n)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	largest := 0.0
	for row, slot := range r.slots {
		if slot < 0 {
			continue
		}
		in := &r.scene.Instances()[slot]
		f.objects[row] = framedObject{shape: in.Shape, centerHeight: in.Bounds.Center.Dot(up), hull: emptyHull()}
		f.objects[row].topHeight = f.objects[row].centerHeight + extentAlong(in.Shape, &in.Transform, up)
		if in.Bounds.Radius > largest {
			if largest, f.killHeight = in.Bounds.Radius, math.Inf(-1); isFloor(in.Shape, &in.Transform, up) {
				f.killHeight = f.objects[row].centerHeight - largest/4
			}
		}
	}
	return f
}

// Add takes a frame in.
func (f *Framing) Add(frame *state.Frame) error {
	if err := f.renderer.check(frame); err != nil {
		return err
	}
	f.add(frameObjects(frame))
	return nil
}

func (f *Framing) add(objects iter.Seq2[int, object]) {
	up := f.renderer.bundle.Up.Vector()
	f.added = true
	for row, o := range objects {
		p := &f.objects[row]
		if p.shape == nil || !o.visible || !(o.material.Color.A > 0) {
			continue
		}
		center, radius := o.transform.Apply(p.shape.Center), p.shape.Radius*o.transform.Stretch()
		if center.Dot(up)+radius < f.killHeight && p.centerHeight > f.killHeight || !(center.Len()+radius < 1e29) {
			continue
		}
		for i, n := range f.normals {
			p.hull[i] = max(p.hull[i], center.Dot(n)+extentAlong(p.shape, &o.transform, n))
		}
		p.seen, p.radius, p.notFloorLike = true, max(p.radius, radius), p.notFloorLike || !isFloor(p.shape, &o.transform, up)
	}
}

// Camera returns the camera for the frames so far, or with none for the authored scene.
func (f *Framing) Camera() Camera {
	if !f.added {
		alone := *f
		alone.objects = slices.Clone(f.objects)
		alone.add(authoredObjects(f.renderer.bundle))
		return alone.Camera()
	}
	var radii []float64
	for i := range f.objects {
		if f.objects[i].seen {
			radii = append(radii, f.objects[i].radius)
		}
	}
	if radii == nil {
		return f.fit(hull{1, 1, 1, 1, 1, 1})
	}
	scenery, subject := f.sceneryTest(radii), emptyHull()
	for i := range f.objects {
		if p := &f.objects[i]; p.seen && !scenery(p) {
			subject = subject.union(p.hull)
		}
	}
	whole, farthest := subject, pullBackRatio*f.distance(subject)
	for i := range f.objects {
		if p := &f.objects[i]; p.seen && scenery(p) && f.distance(subject.union(p.hull)) <= farthest {
			whole = whole.union(p.hull)
		}
	}
	return f.fit(whole)
}

// scenery returns the test for what may be left out. Only the largest objects can be,
// so a table on a floor, or an arm among small parts, is not.
func (f *Framing) sceneryTest(radii []float64) func(*framedObject) bool {
	slices.Sort(radii)
	median, large, lowest := radii[(len(radii)-1)/2], floorShare*radii[len(radii)-1], math.Inf(1)
	for i := range f.objects {
		if p := &f.objects[i]; p.seen && p.radius < large {
			lowest = min(lowest, p.centerHeight)
		}
	}
	return func(p *framedObject) bool {
		floor := !p.notFloorLike && p.radius > 2*radii[0] || p.radius > groundRatio*median && p.topHeight <= lowest
		return p.radius >= large && (floor || p.radius > sceneryRatio*median)
	}
}

// back returns the camera's own z at which two opposite planes touch the hull, and the other two clear it.
func (f *Framing) eyeZ(h hull) float64 {
	return max((h[0]+h[1])/(2*f.slopes[0]), (h[2]+h[3])/(2*f.slopes[1]))
}

// distance returns how far the camera is from the middle of a hull that it takes in.
func (f *Framing) distance(h hull) float64 { return f.eyeZ(h) - (h[5]-h[4])/2 }

func (f *Framing) fit(h hull) Camera {
	back, distance := f.eyeZ(h), f.distance(h)
	if !(distance > 0) { // all is in one point
		back, distance = back+1, 1
	}
	eye := f.rotation.Rotate(geom.Vec3{X: (h[0] - h[1]) / 2, Y: (h[2] - h[3]) / 2, Z: back})
	return Camera{Position: eye, Rotation: f.rotation, FovDeg: framingFov, Near: min(distance/1000, Camera{}.near())}
}

func (r *Renderer) defaultCamera(width, height int) Camera {
	r.mu.Lock()
	framed := r.defaultFraming
	r.mu.Unlock()
	if framed.width != width || framed.height != height {
		framed.width, framed.height, framed.camera = width, height, r.NewFraming(width, height).Camera()
		r.mu.Lock()
		r.defaultFraming = framed
		r.mu.Unlock()
	}
	return framed.camera
}
