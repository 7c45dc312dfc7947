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

	Color        *image.RGBA
	Depth        []float32
	Segmentation []int32

	NoCulling, FullDetail bool
}

// Rasteriser draws one shot at a time from its store.
type Rasteriser struct {
	Store
	pool    *workers.Pool
	workers []*worker

	shot        *Shot
	view        view
	lighting    lighting
	shadowMap   shadowMap
	tilesPerRow int       // tiles in a row
	bins        [][]int32 // the items that may reach each tile, nearest first
}

// New returns a rasteriser with so many workers; below 1 means one for each processor.
func New(threads int) *Rasteriser { return &Rasteriser{pool: workers.New(threads)} }

// Draw fills a shot's buffers. It returns how many triangles it set up, counting one for
// each tile and each page of shadow that it reached.
func (r *Rasteriser) Draw(shot *Shot) (triangles int) {
	r.shot = shot
	turn := shot.Eye.Rotation
	r.view.projection = projection{
		origin: shot.Eye.Position, near: shot.Near,
		right: turn.Rotate(geom.Vec3{X: 1}), down: turn.Rotate(geom.Vec3{Y: -1}), forward: turn.Rotate(geom.Vec3{Z: -1}),
	}
	halfWidth, halfHeight := float64(shot.Width)/2/shot.Focal, float64(shot.Height)/2/shot.Focal
	r.cullAndSort(&r.view, rect{-halfWidth, -halfHeight, halfWidth, halfHeight})
	r.binItems()
	if shot.Color != nil {
		r.lighting.set(shot, &r.view.projection)
		r.shadowMap.set(r)
	}
	count := min(r.pool.Size(), len(r.bins))
	for len(r.workers) < count {
		r.workers = append(r.workers, &worker{Rasteriser: r})
	}
	var next atomic.Int64
	r.pool.Run(count, func(i int) {
		p := r.workers[i]
		p.beginShot()
		for tile := int(next.Add(1)) - 1; tile < len(r.bins); tile = int(next.Add(1)) - 1 {
			p.drawTile(tile)
		}
	})
	for _, p := range r.workers[:count] {
		triangles += p.opaque.triangles + p.translucent.triangles + p.shadowTile.triangles
	}
	r.shot = nil
	return triangles
}

func (r *Rasteriser) binItems() {
	shot := r.shot
	down := (shot.Height + tileSize - 1) / tileSize
	r.tilesPerRow = (shot.Width + tileSize - 1) / tileSize
	r.bins = resized(r.bins, r.tilesPerRow*down)
	for i := range r.bins {
		r.bins[i] = r.bins[i][:0]
	}
	tile := func(at float64, pixels int) int {
		return min(ceilClamped(at*shot.Focal+float64(pixels)/2-1, pixels), pixels-1) / tileSize
	}
	for _, i := range r.view.order {
		box := &r.view.items[i].rect
		left, right := tile(box.left, shot.Width), tile(box.right, shot.Width)
		for y, bottom := tile(box.top, shot.Height), tile(box.bottom, shot.Height); y <= bottom; y++ {
			for x := left; x <= right; x++ {
				r.bins[y*r.tilesPerRow+x] = append(r.bins[y*r.tilesPerRow+x], i)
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
