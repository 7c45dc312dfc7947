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
	framingFov = 35.0 // degrees
	// fillFraction is how much of the picture's width or height the subject fills.
	fillFraction = 0.9
	// An object more than groundRatio times the median radius is ground if it lies below the rest.
	groundRatio = 20
	// An object more than sceneryRatio times the median radius is scenery wherever it is.
	sceneryRatio = 100
	// pullBackRatio limits how much farther away the camera may move to include scenery.
	pullBackRatio = 1.9
)

// Framing finds one camera that sees the objects of all the frames added to it, from the front,
// the right and above. It ignores a floor or other scenery that would dwarf the
// rest, and any object that has fallen far below the floor.
type Framing struct {
	renderer   *Renderer
	rotation   geom.Quat
	slopes     [2]float64     // the tangents of the horizontal and vertical half angles that the subject fills
	normals    [6]geom.Vec3   // outward normals of the frustum's four side planes, then forward and backward
	objects    []framedObject // by item; all the rows of a keyed table count as one
	killHeight float64        // the height below which an object has fallen off the floor
	added      bool
}

// framedObject is one object's bounds over all the frames.
type framedObject struct {
	shape                   *stream.Shape
	centerHeight, topHeight float64 // as authored
	hull                    hull
	radius                  float64
	seen, notFloorLike      bool // in some frame it was visible; in some frame it was not flat and level
}

// hull is a bounding volume: the greatest extent along each of the framing's six normals.
type hull [6]float64

func (h hull) union(g hull) hull {
	for i := range h {
		h[i] = max(h[i], g[i])
	}
	return h
}

func emptyHull() hull { return hull(slices.Repeat([]float64{math.Inf(-1)}, len(hull{}))) }

// NewFraming starts a framing for pictures of the given size. 0 by 0 means the default size.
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
			largest = in.Bounds.Radius
			f.killHeight = math.Inf(-1)
			if isFloor(in.Shape, &in.Transform, up) {
				f.killHeight = f.objects[row].centerHeight - largest/4
			}
		}
	}
	return f
}

// Add extends the framing to include a frame's objects.
func (f *Framing) Add(frame *state.Frame) error {
	if err := f.renderer.check(frame); err != nil {
		return err
	}
	f.add(f.renderer.frameItems(frame))
	for table := range f.renderer.model.Entities {
		f.add(f.renderer.tableRows(frame, table))
	}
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
		p.seen = true
		p.radius = max(p.radius, radius)
		p.notFloorLike = p.notFloorLike || !isFloor(p.shape, &o.transform, up)
	}
}

// Camera returns the camera for the frames added so far. If there are none, it frames the authored scene.
func (f *Framing) Camera() Camera {
	if !f.added {
		alone := *f
		alone.objects = slices.Clone(f.objects)
		alone.add(f.renderer.authoredItems())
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

// sceneryTest returns a predicate for the objects that the camera may leave out. Only the largest
// objects qualify, so a table on a floor does not, nor does an arm among small parts.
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

// eyeZ returns the eye's z, in the camera's axes, at which two opposite frustum planes touch the hull and the other two clear it.
func (f *Framing) eyeZ(h hull) float64 {
	return max((h[0]+h[1])/(2*f.slopes[0]), (h[2]+h[3])/(2*f.slopes[1]))
}

// distance returns how far the camera is from the middle of a hull when it frames that hull.
func (f *Framing) distance(h hull) float64 { return f.eyeZ(h) - (h[5]-h[4])/2 }

func (f *Framing) fit(h hull) Camera {
	back, distance := f.eyeZ(h), f.distance(h)
	if !(distance > 0) { // the hull is a single point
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
		framed.width, framed.height = width, height
		framed.camera = r.NewFraming(width, height).Camera()
		r.mu.Lock()
		r.defaultFraming = framed
		r.mu.Unlock()
	}
	return framed.camera
}
