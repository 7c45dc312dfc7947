package render

import (
	"sync"
	"sync/atomic"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/internal/pictures/raster"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/render/stream"
	"github.com/lsd/lsd/pkg/scene"
)

// Options are a renderer's settings. The zero value is the default.
type Options struct {
	Workers int // 0 for one on each processor
	Envs    int // 0 for 1
	// Every is the frame skip. One in every Every commits of an environment is drawn,
	// and the others read back the last picture drawn. 0 means 1.
	Every int
	// FullDetail keeps colour and shadows from using the coarser levels of a mesh.
	FullDetail bool
	// NoCulling turns off the frustum, cone and occlusion tests. It changes only the time taken.
	NoCulling bool
}

// Stats counts a renderer's work since it was made.
type Stats struct {
	Meshes    int // sent to the rasteriser, which only [New] does
	Instances int // one for each object with a mesh, and one more for each environment in which it has changed

	Transforms, Visibility, Colors, Times int // edits, by the dirty path that they took

	Drawn     int // pictures
	Triangles int // left after culling, counted once for each tile and shadow page
}

// Renderer draws one scene for some environments. Its methods and theirs may be called
// from any goroutine. It holds nothing but memory, and needs no closing.
type Renderer struct {
	bundle     *scene.Bundle
	options    Options
	envs       []*Env
	model      *appearance.Model
	meshes     []*stream.Mesh               // by item; nil for one with no mesh
	floors     []bool                       // by item: as authored, it is flat, level and among the largest
	compatible atomic.Pointer[scene.Bundle] // the last other bundle that was found to have these meshes

	mu             sync.Mutex
	scene          *stream.Scene
	slots          []int32 // by item, the slot of the authored instance, or −1
	stats          Stats
	queue          []*job
	drawing        bool // a goroutine is running drawQueue, and owns the rasteriser
	defaultFraming struct {
		width, height int
		camera        Camera
	}

	rasteriser *raster.Rasteriser
}

// New loads a scene's meshes. Every environment starts with its time unset, in daylight.
func New(b *scene.Bundle, options Options) (*Renderer, error) {
	if b == nil {
		return nil, fault.New(fault.Usage, "the bundle is nil").Hintf("take it from a project, a world or a trace's header")
	}
	if options.Envs < 0 || options.Every < 0 {
		return nil, fault.New(fault.Usage, "expected Envs and Every from 0, found %d and %d", options.Envs, options.Every).Hintf("leave them at 0 for one environment, drawn at every commit")
	}
	options.Envs, options.Every = max(options.Envs, 1), max(options.Every, 1)
	r := &Renderer{bundle: b, options: options, rasteriser: raster.New(options.Workers)}
	capacity, err := r.loadMeshes()
	if err != nil {
		return nil, err
	}
	r.scene = stream.NewScene(capacity)
	if err := r.scene.Attach(countedSink{r}); err != nil {
		return nil, err
	}
	shared := make([]stream.Handle, len(r.meshes))
	r.slots = make([]int32, len(r.meshes))
	for item, o := range r.authoredItems() {
		shared[item] = r.add(r.meshes[item], o)
		r.slots[item] = int32(shared[item].Slot())
	}
	r.findFloors(shared)
	daylight := appearance.Daylight(b.Up)
	for range options.Envs {
		tableRows := make([][]stream.Handle, len(r.model.Entities))
		r.envs = append(r.envs, &Env{renderer: r, slots: r.slots, tableRows: tableRows, tick: Authored, lights: daylight})
	}
	return r, nil
}

// loadMeshes prepares the meshes. It returns a capacity that is enough even if every object changes in every environment.
func (r *Renderer) loadMeshes() (capacity stream.Capacity, err error) {
	r.model, err = appearance.NewModel(r.bundle)
	if err != nil {
		return capacity, err
	}
	meshes := make([]*stream.Mesh, len(r.model.Meshes))
	for i, m := range r.model.Meshes {
		s := appearance.Smooth(m.Mesh)
		if len(s.Triangles) == 0 {
			continue // it has no area
		}
		meshes[i], err = stream.NewMesh(stream.Surface{Positions: s.Vertices, Normals: s.Normals, Triangles: s.Triangles})
		if err != nil {
			return capacity, fault.New(fault.Scene, "cannot draw: %w", err).At(m.Name).Hintf("export the mesh in metres")
		}
		needs := meshes[i].Needs()
		capacity.Vertices += needs.Vertices
		capacity.Indices += needs.Indices
		capacity.Clusters += needs.Clusters
	}
	of := itemMeshes(r.model)
	r.meshes = make([]*stream.Mesh, len(of))
	for item, i := range of {
		if i != appearance.NoMesh {
			r.meshes[item] = meshes[i]
		}
	}
	if r.options.Envs >= MaxInstances/max(len(of), 1) {
		return capacity, fault.New(fault.Limit, "%d objects in %d environments may need more than %d instances", len(of), r.options.Envs, MaxInstances).Hintf("use fewer environments")
	}
	capacity.Instances = len(of) * (1 + r.options.Envs)
	if r.model.Entities != nil {
		capacity.Instances = MaxInstances // a keyed table may have any number of rows, and unused capacity takes no memory
	}
	return capacity, nil
}

// MaxInstances limits objects × (environments + 1), so that an instance's index fits in an int32.
const MaxInstances = 1<<31 - 1

// add adds an instance. It returns the zero handle if the mesh is nil.
func (r *Renderer) add(m *stream.Mesh, o object) stream.Handle {
	h, _ := r.scene.Add(m, o.transform, o.material) // the capacity is for the worst case
	r.scene.SetVisible(h, o.visible)
	return h
}

type countedSink struct{ *Renderer }

func (s countedSink) Write(g stream.Geometry) {
	s.stats.Meshes++
	s.rasteriser.Write(g)
}

// Env returns an environment, counted from 0. Like an index, it panics for one past [Options.Envs].
func (r *Renderer) Env(number int) *Env { return r.envs[number] }

// Stats returns the work so far.
func (r *Renderer) Stats() Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	stats := r.stats
	stats.Instances = r.scene.Capacity().Instances - r.scene.Free().Instances
	return stats
}
