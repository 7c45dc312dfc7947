package animation

import (
	"slices"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/pkg/scene"
)

// propertySet says which properties of an object a clip can change.
type propertySet struct{ position, rotation, scale bool }

// animatedNode is a glTF node that a clip moves, through its own tracks or those of an ancestor.
type animatedNode struct {
	propertySet
	object      scene.Row
	rest        gltf.Transform
	tracks      []*track
	parentIndex int // in the rig; noParent if there is no parent, or it is not animated
	parent      *gltf.WorldTransform
	world       *gltf.WorldTransform // scratch memory, which each call of pose overwrites
}

const noParent = -1

// rig is a member's animated nodes, with parents before their children.
type rig []animatedNode

// newRig finds the nodes that a clip moves, and which of their world properties can change.
func newRig(m *scene.Member, model *gltf.Model, clip gltf.Clip, rate scene.Rate) (rig, error) {
	tracks, own := make([][]*track, len(model.Nodes)), make([]propertySet, len(model.Nodes))
	for _, c := range clip.Channels {
		if c.Path == gltf.Visible {
			continue
		}
		tracks[c.Node] = append(tracks[c.Node], newTrack(c, rate))
		own[c.Node] = own[c.Node].union(propertySet{c.Path == gltf.Translation, c.Path == gltf.Rotation, c.Path == gltf.Scale})
	}
	var r rig
	worlds, origin := model.RestPose(), gltf.Origin()
	moving, nonUniform := make([]propertySet, len(model.Nodes)), make([]bool, len(model.Nodes))
	indexOf := slices.Repeat([]int{noParent}, len(model.Nodes))
	for _, i := range model.Order {
		n, parent, parentIndex := model.Nodes[i], &origin, noParent
		moving[i], nonUniform[i] = own[i], !n.Local.HasUniformScale()
		if n.Parent >= 0 {
			above := moving[n.Parent]
			rotates := own[i].rotation || above.rotation
			// Any change of an ancestor can move this node. An ancestor's animated scale
			// can also rotate it, since a scale that passes through zero mirrors it. Under
			// a non-uniform scale, the node's world scale changes as the node rotates.
			moving[i] = own[i].union(propertySet{above != propertySet{}, rotates || above.scale, above.scale || rotates && nonUniform[n.Parent]})
			parent, parentIndex = &worlds[n.Parent], indexOf[n.Parent]
			nonUniform[i] = nonUniform[i] || nonUniform[n.Parent]
		}
		if moving[i] == (propertySet{}) {
			continue
		}
		object, err := objectOf(m, n)
		if err != nil {
			return nil, err
		}
		indexOf[i] = len(r)
		r = append(r, animatedNode{moving[i], object, n.Local, tracks[i], parentIndex, parent, &worlds[i]})
	}
	return r, nil
}

func (a propertySet) union(b propertySet) propertySet {
	return propertySet{a.position || b.position, a.rotation || b.rotation, a.scale || b.scale}
}

// pose computes every node's world transform at a time in the clip, given in ticks.
func (r rig) pose(now float64) {
	for i := range r {
		local := r[i].rest
		for _, t := range r[i].tracks {
			t.pose(&local, now)
		}
		*r[i].world = r[i].parent.Child(local)
	}
}
