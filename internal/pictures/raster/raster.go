// Package raster is a tile-based software rasteriser for the instances of a streaming scene.
//
// Instances are frustum-culled, sorted front to back and binned into screen tiles,
// which workers take in any order. A tile is rasterised into a visibility buffer,
// which holds the depth and the ID of the closest triangle at each sample. Shading
// is deferred: each pixel is shaded once for each triangle that covers some of its
// samples. A tile's pixels depend only on the shot, so the number of workers cannot
// change a picture.
//
// Geometry is computed in float64 and relative to the eye, so a scene far from the
// origin looks the same as at the origin. View space has x to the right, y down and z forward.
package raster

import (
	"image"
	"sync/atomic"

	"github.com/lsd/lsd/internal/base/workers"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/geom"
)

// Shot is one picture to draw, and the buffers to draw it into. A nil buffer is not drawn.
type Shot struct {
	Slots         []int32 // the instance of each row, or −1
	Eye           geom.Pose
	Focal         float64 // focal length, in pixels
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
	bins        [][]int32 // for each tile, the items that may overlap it, front to back
}

// New returns a rasteriser with the given number of workers. A number below 1 means one for each processor.
func New(threads int) *Rasteriser { return &Rasteriser{pool: workers.New(threads)} }

// Draw fills a shot's buffers. It returns the number of triangles that it set up. A
// triangle counts once for each tile and each shadow page that it was drawn into.
func (r *Rasteriser) Draw(shot *Shot) (triangles int) {
	r.shot = shot
	rotation := shot.Eye.Rotation
	r.view.projection = projection{
		origin: shot.Eye.Position, near: shot.Near,
		right: rotation.Rotate(geom.Vec3{X: 1}), down: rotation.Rotate(geom.Vec3{Y: -1}), forward: rotation.Rotate(geom.Vec3{Z: -1}),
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

// binItems lists, for each tile, the visible items whose screen rectangle overlaps it.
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

// resized returns a list at a new length. Elements within its capacity keep their old contents, so their memory can be reused.
func resized[T any](list []T, length int) []T {
	if length > cap(list) {
		return append(list[:cap(list)], make([]T, length-cap(list))...)
	}
	return list[:length]
}
