// Package raster draws the instances of a streaming scene on the CPU.
//
// A picture is cut into tiles, which workers take in any order. A tile draws its
// instances nearest first into a buffer that holds, for each sample, which triangle
// is closest, and then shades each pixel once for each triangle in it. A tile's
// pixels depend on nothing but the shot, so the number of workers cannot reach them.
//
// All arithmetic is in float64 and counted from the eye, so a scene far from the
// origin looks as it does at the origin. View space has x to the right, y down and z ahead.
package raster

import (
	"image"
	"sync/atomic"

	"github.com/lsd/lsd/internal/base/workers"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
)

// Shot is one picture to draw, and the buffers to draw it in. Those that are nil are left out.
type Shot struct {
	Slots         []int32 // the instance of each row, or −1
	Eye           geom.Pose
	Focal         float64 // pixels
	Near          float64
	Up            geom.Vec3
	Lights        []appearance.Light
	Width, Height int

	Color *image.RGBA
	Depth []float32
	Rows  []int32

	NoCulling, FullDetail bool
}

// Rasteriser draws one shot at a time from its store.
type Rasteriser struct {
	Store
	pool     *workers.Pool
	painters []*painter

	shot     *Shot
	view     view
	lighting lighting
	shadows  shadows
	across   int       // tiles in a row
	bins     [][]int32 // the items that may reach each tile, nearest first
}

// New returns a rasteriser with so many workers; below 1 means one for each processor.
func New(threads int) *Rasteriser { return &Rasteriser{pool: workers.New(threads)} }

// Draw fills a shot's buffers. It returns how many triangles it set up, counting one for
// each tile and each page of shadow that it reached.
func (r *Rasteriser) Draw(shot *Shot) (triangles int) {
	r.shot = shot
	turn := shot.Eye.Rotation
	r.view.lens = lens{
		origin: shot.Eye.Position, near: shot.Near,
		right: turn.Rotate(geom.Vec3{X: 1}), down: turn.Rotate(geom.Vec3{Y: -1}), ahead: turn.Rotate(geom.Vec3{Z: -1}),
	}
	halfWidth, halfHeight := float64(shot.Width)/2/shot.Focal, float64(shot.Height)/2/shot.Focal
	r.place(&r.view, rect{-halfWidth, -halfHeight, halfWidth, halfHeight})
	r.bin()
	if shot.Color != nil {
		r.lighting.set(shot, &r.view.lens)
		r.shadows.set(r)
	}
	workers := min(r.pool.Size(), len(r.bins))
	for len(r.painters) < workers {
		r.painters = append(r.painters, &painter{Rasteriser: r})
	}
	var next atomic.Int64
	r.pool.Run(workers, func(worker int) {
		p := r.painters[worker]
		p.begin()
		for tile := int(next.Add(1)) - 1; tile < len(r.bins); tile = int(next.Add(1)) - 1 {
			p.paint(tile)
		}
	})
	for _, p := range r.painters[:workers] {
		triangles += p.solid.triangles + p.veil.triangles + p.page.triangles
	}
	r.shot = nil
	return triangles
}

func (r *Rasteriser) bin() {
	shot := r.shot
	down := (shot.Height + side - 1) / side
	r.across = (shot.Width + side - 1) / side
	r.bins = resized(r.bins, r.across*down)
	for i := range r.bins {
		r.bins[i] = r.bins[i][:0]
	}
	tile := func(at float64, pixels int) int {
		return min(ceilWithin(at*shot.Focal+float64(pixels)/2-1, pixels), pixels-1) / side
	}
	for _, i := range r.view.order {
		box := &r.view.items[i].rect
		left, right := tile(box.left, shot.Width), tile(box.right, shot.Width)
		for y, bottom := tile(box.top, shot.Height), tile(box.bottom, shot.Height); y <= bottom; y++ {
			for x := left; x <= right; x++ {
				r.bins[y*r.across+x] = append(r.bins[y*r.across+x], i)
			}
		}
	}
}

// resized keeps whatever the list's memory held.
func resized[T any](list []T, length int) []T {
	if length > cap(list) {
		return append(list[:cap(list)], make([]T, length-cap(list))...)
	}
	return list[:length]
}
