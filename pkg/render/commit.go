package render

import (
	"image"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/internal/pictures/raster"
	"github.com/lsd/lsd/pkg/geom"
)

// job is a commit in the draw queue. Once done is closed, picture holds the result.
type job struct {
	shot      Shot
	slots     []int32   // by item
	tableRows [][]int32 // for each keyed table, the slots of its rows
	lights    []appearance.Light
	patch     raster.Patch
	dropped   bool // its environment committed again before drawing started
	picture   Picture
	done      chan struct{}
}

// Commit asks for a picture of the environment as it is now. It waits neither for that
// picture nor for an earlier one. Later updates do not affect the picture. If the previous
// commit has not started drawing, it is dropped in favour of this one.
//
// Nothing is drawn if nothing has changed, or if [Options.Every] skips the commit. Changes
// then accumulate until the next commit that is drawn. A shot that asks for another
// size or other outputs is never skipped.
func (e *Env) Commit(shot Shot) error {
	shot, err := shot.withDefaults()
	if err != nil {
		return err
	}
	r := e.renderer
	if shot.Camera == (Camera{}) {
		shot.Camera = r.defaultCamera(shot.Width, shot.Height)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	skip := e.commits%r.options.Every != 0
	e.commits++
	if e.last != nil {
		last := e.last.shot
		if last == shot && !e.changed {
			e.shownTick = e.tick
			return nil
		}
		last.Camera = shot.Camera // a commit may be skipped even if the camera has moved
		if skip && last == shot {
			return nil
		}
		e.last.dropped = true
	}
	e.last = &job{shot: shot, slots: e.slots, tableRows: e.tableSlots(), lights: e.lights, patch: raster.TakePatch(r.scene), done: make(chan struct{})}
	e.shownTick = e.tick
	e.changed = false
	e.ownSlots = false // the job shares the slots now
	r.queue = append(r.queue, e.last)
	if !r.drawing {
		r.drawing = true
		go r.drawQueue()
	}
	return nil
}

// Read waits for the picture of the last commit, and returns nil if there has been none.
// The picture never changes, so it may be kept; later reads may share its memory.
func (e *Env) Read() *Picture {
	for {
		e.renderer.mu.Lock()
		j, tick := e.last, e.shownTick
		e.renderer.mu.Unlock()
		if j == nil {
			return nil
		}
		<-j.done
		if j.picture.Width > 0 { // otherwise a commit from another goroutine has replaced the job
			picture := j.picture
			picture.Tick = tick
			return &picture
		}
	}
}

// drawQueue runs the jobs in order. It applies the patch even of a dropped job, because later patches build on it.
func (r *Renderer) drawQueue() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.queue) > 0 {
		j, wanted := r.queue[0], !r.queue[0].dropped
		r.queue[0], r.queue = nil, r.queue[1:]
		r.mu.Unlock()
		r.rasteriser.Apply(j.patch)
		triangles := 0
		j.patch = raster.Patch{}
		if wanted {
			triangles = r.draw(j)
		}
		r.mu.Lock()
		r.stats.Triangles += triangles
		if wanted {
			r.stats.Drawn++
		}
		close(j.done)
	}
	r.drawing = false
}

func (r *Renderer) draw(j *job) (triangles int) {
	s, p := j.shot, &j.picture
	*p = Picture{Camera: s.Camera, Width: s.Width, Height: s.Height}
	if s.Outputs&Color != 0 {
		p.Color = image.NewRGBA(image.Rect(0, 0, s.Width, s.Height))
	}
	if s.Outputs&Depth != 0 {
		p.Depth = make([]float32, s.Width*s.Height)
	}
	if s.Outputs&Segmentation != 0 {
		p.Segmentation = make([]int32, s.Width*s.Height)
	}
	slots := j.slots
	for _, rows := range j.tableRows {
		slots = append(slices.Clip(slots), rows...)
	}
	triangles = r.rasteriser.Draw(&raster.Shot{
		Slots: slots, Lights: j.lights, Up: r.bundle.Up.Vector(),
		Eye:   geom.Pose{Position: s.Camera.Position, Rotation: s.Camera.Rotation.Unit()},
		Focal: float64(s.Height) / 2 / geom.Tan(s.Camera.FovDeg*math.Pi/360), Near: s.Camera.near(),
		Width: s.Width, Height: s.Height, Color: p.Color, Depth: p.Depth, Segmentation: p.Segmentation,
		NoCulling: r.options.NoCulling, FullDetail: r.options.FullDetail,
	})
	r.relabel(p.Segmentation, j.tableRows)
	return triangles
}
