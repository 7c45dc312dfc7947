// Package animation plays a glTF animation clip on objects that it creates from the file's nodes.
//
// A pose depends only on the time in the clip, so the system keeps no state. A seek therefore takes
// constant time, unless an expression (params.time) gives the clip's time.
package animation

import (
	"io/fs"
	"slices"
	"strconv"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/mesh"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

type params struct {
	Clip  scene.Opt[string] `lsd:"clip" label:"Name or index of the clip; the first by default"`
	Loop  bool              `lsd:"loop" label:"Start over at the last key"`
	Speed float64           `lsd:"speed" default:"1" min:"-1e6" max:"1e6" label:"Seconds of the clip in a second of play"`
	Time  string            `lsd:"time" label:"Expression for the clip's time in seconds"`
}

// System returns version 1.
func System() runtime.System {
	port, settings := scene.Path("animation", addNodes), scene.Params[params]()
	return runtime.System{
		Name: "animation", Version: 1, Rank: 300, Ports: []scene.Port{port}, Params: settings,
		Description: "plays a glTF clip on objects made from its nodes",
		Load:        func(l *runtime.Loader) error { return load(l, port, settings) },
	}
}

func readModel(folder fs.FS, name string, up scene.Axis) (*gltf.Model, error) {
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, fault.File("read", name, err)
	}
	return gltf.Read(name, data, folder, up != scene.UpY)
}

// addNodes runs at build time, and adds an object for each node of the member's file, in its rest pose.
func addNodes(source *scene.Source) error {
	model, err := readModel(source.FS, source.Name, source.Up)
	if err != nil {
		return err
	}
	if len(model.Nodes) == 0 {
		return fault.New(fault.Scene, "the file has no nodes").Hintf("export the model with its objects")
	}
	blank := scene.DefaultObject("") // outside the loop, because it uses reflection
	shown := model.Shown()
	for i, rest := range model.RestPose() {
		n, o := model.Nodes[i], blank
		o.OID, o.Name, o.Mesh, o.Enabled = n.ID, n.Name, mesh.None, shown[i]
		o.Position, o.Rotation, o.Scale = rest.Translation, rest.Rotation, rest.Scale
		if n.Mesh >= 0 {
			o.Mesh = source.Name + "#" + n.MeshID
			if c := model.Meshes[n.Mesh].Color; c != nil {
				o.Color = scene.Color{R: c[0], G: c[1], B: c[2], A: c[3]}
			}
		}
		source.Add(o)
	}
	return nil
}

func load(l *runtime.Loader, port scene.PathPort, settings scene.Parameters[params]) error {
	var players []*player
	branches := map[scene.Row]scene.Row{}
	for _, m := range l.Members() {
		p, err := settings.Of(m)
		if err != nil {
			return err
		}
		folder, name, ok := port.Open(m)
		if !ok {
			return fileError(m, "the member has no file").Hintf("build the scene again")
		}
		model, err := readModel(folder, name, l.Bundle().Up)
		if err != nil {
			return err
		}
		clip, err := findClip(m, model, p.Clip)
		if err != nil {
			return err
		}
		if clip.Err != nil {
			return clip.Err
		}
		switched, err := newSwitches(m, model, clip, l.Bundle().Rate)
		if err != nil {
			return err
		}
		animated, err := newRig(m, model, clip, l.Bundle().Rate)
		if err != nil {
			return err
		}
		recordInnerNodes(branches, m, model)
		players = append(players, &player{clock: newClock(l, m, p, clip.Duration), rig: animated, switches: switched, posedAt: -1})
	}
	if !slices.ContainsFunc(players, func(p *player) bool { return p.clock.driven }) {
		l.Pure()
	}
	bindPlayback(l, players)
	offerJumps(l, players)
	runtime.Offer(l, "branches", branches)
	return nil
}

func fileError(m *scene.Member, format string, args ...any) *fault.Error {
	return fault.New(fault.Scene, format, args...).At("member " + m.ID + ": animation")
}

func objectOf(m *scene.Member, n gltf.Node) (scene.Row, error) {
	object, found := m.Row(n.ID)
	if !found {
		return 0, fileError(m, "the node %q has no object", n.ID).Hintf("build the scene again")
	}
	return object, nil
}

// findClip finds a clip by its name, or else by its index. By default it returns the first, or an
// empty clip if the file has none.
func findClip(m *scene.Member, model *gltf.Model, wanted scene.Opt[string]) (gltf.Clip, error) {
	if !wanted.Set && len(model.Clips) == 0 {
		return gltf.Clip{}, nil
	}
	if !wanted.Set {
		return model.Clips[0], nil
	}
	var names []string
	for i, clip := range model.Clips {
		if clip.Name == wanted.Value {
			return clip, nil
		}
		names = append(names, clip.Name)
		if clip.Name == "" {
			names[i] = strconv.Itoa(i)
		}
	}
	if i, err := strconv.Atoi(wanted.Value); err == nil && i >= 0 && i < len(model.Clips) {
		return model.Clips[i], nil
	}
	problem := m.Errorf("params", 0, "params.clip: %s has no clip %q; it has %d, counted from 0", model.File, wanted.Value, len(names))
	if len(names) == 0 {
		return gltf.Clip{}, problem.Hintf("export the model with its animations, or leave out clip")
	}
	return gltf.Clip{}, problem.Suggest(wanted.Value, names)
}

// recordInnerNodes maps the object of each node that has children to the object of its first child.
// The scenegraph system uses the map to reject a parent for such a node.
func recordInnerNodes(branches map[scene.Row]scene.Row, m *scene.Member, model *gltf.Model) {
	for _, n := range slices.Backward(model.Nodes) {
		if child, found := m.Row(n.ID); found && n.Parent >= 0 {
			if parent, found := m.Row(model.Nodes[n.Parent].ID); found {
				branches[parent] = child
			}
		}
	}
}
