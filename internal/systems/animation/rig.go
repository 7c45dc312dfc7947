package animation

import (
	"slices"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/pkg/scene"
)

// moves says which properties of an object a clip can change.
type propertySet struct{ position, rotation, scale bool }

// limb is a node that a clip moves, by its own tracks or an ancestor's.
type animatedNode struct {
	propertySet
	object      scene.Row
	rest        gltf.Transform
	tracks      []*track
	parentIndex int // its parent's place in the rig, or noLimb
	parent      *gltf.Placement
	world       *gltf.Placement // scratch: every pose fills it anew
}

const noParent = -1

// rig is the limbs of a member, each after its parent.
type rig []animatedNode

func newRig(m *scene.Member, model *gltf.Model, clip gltf.Clip, rate scene.Rate) (rig, error) {
	tracks, own := make([][]*track, len(model.Nodes)), make([]propertySet, len(model.Nodes))
	for _, c := range clip.Channels {
		tracks[c.Node] = append(tracks[c.Node], newTrack(c, rate))
		own[c.Node] = own[c.Node].union(propertySet{c.Path == gltf.Translation, c.Path == gltf.Rotation, c.Path == gltf.Scale})
	}
	var r rig
	worlds, origin := model.Rest(), gltf.Origin()
	moving, nonUniform := make([]propertySet, len(model.Nodes)), make([]bool, len(model.Nodes))
	indexOf := slices.Repeat([]int{noParent}, len(model.Nodes))
	for _, i := range model.Order {
		n, parent, parentIndex := model.Nodes[i], &origin, noParent
		moving[i], nonUniform[i] = own[i], !n.Local.Even()
		if n.Parent >= 0 {
			above := moving[n.Parent]
			rotates := own[i].rotation || above.rotation
			// A scale that passes through zero mirrors the turns below it, and an
			// uneven one stretches a node differently as that turns.
			moving[i] = own[i].union(propertySet{above != propertySet{}, rotates || above.scale, above.scale || rotates && nonUniform[n.Parent]})
			parent, parentIndex, nonUniform[i] = &worlds[n.Parent], indexOf[n.Parent], nonUniform[i] || nonUniform[n.Parent]
		}
		if moving[i] == (propertySet{}) {
			continue
		}
		object, found := m.Row(n.ID)
		if !found {
			return nil, fileError(m, "the node %q has no object", n.ID).Hintf("build the scene again")
		}
		indexOf[i], r = len(r), append(r, animatedNode{moving[i], object, n.Local, tracks[i], parentIndex, parent, &worlds[i]})
	}
	return r, nil
}

func (a propertySet) union(b propertySet) propertySet {
	return propertySet{a.position || b.position, a.rotation || b.rotation, a.scale || b.scale}
}

// pose places every limb as it is at a time in the clip, in ticks.
func (r rig) pose(now float64) {
	for i := range r {
		local := r[i].rest
		for _, t := range r[i].tracks {
			t.pose(&local, now)
		}
		*r[i].world = r[i].parent.Child(local)
	}
}
