package animation

import (
	"slices"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/pkg/scene"
)

// switchedNode is a glTF node that a clip shows and hides, through its own track or that of an ancestor.
type switchedNode struct {
	object      scene.Row
	track       *track // of its own visibility, or nil
	hidden      bool   // whatever the clip says: by its own flag with no track, by an ancestor's, or by the scene
	parentIndex int    // among the switches; noParent if the clip does not switch its parent
	shown       bool   // scratch memory, which each call of set overwrites
}

// switches is a member's switched nodes, with parents before their children.
type switches []switchedNode

// newSwitches finds the nodes whose visibility a clip can change.
func newSwitches(m *scene.Member, model *gltf.Model, clip gltf.Clip, rate scene.Rate) (switches, error) {
	tracks := make([]*track, len(model.Nodes))
	for _, c := range clip.Channels {
		if c.Path == gltf.Visible {
			tracks[c.Node] = newTrack(c, rate)
		}
	}
	var all switches
	shownAtRest, indexOf := model.Shown(), slices.Repeat([]int{noParent}, len(model.Nodes))
	for _, i := range model.Order {
		n := model.Nodes[i]
		s := switchedNode{track: tracks[i], hidden: !n.InDefaultScene || n.Hidden && tracks[i] == nil, parentIndex: noParent}
		if n.Parent >= 0 {
			s.parentIndex = indexOf[n.Parent]
			s.hidden = s.hidden || s.parentIndex == noParent && !shownAtRest[n.Parent]
		}
		if s.track == nil && s.parentIndex == noParent {
			continue
		}
		var err error
		s.object, err = objectOf(m, n)
		if err != nil {
			return nil, err
		}
		indexOf[i] = len(all)
		all = append(all, s)
	}
	return all, nil
}

// set works out which nodes are shown at a time in the clip, given in ticks.
func (all switches) set(now float64) {
	for i := range all {
		s := &all[i]
		s.shown = !s.hidden && (s.parentIndex == noParent || all[s.parentIndex].shown)
		if s.shown && s.track != nil {
			key, _ := s.track.locate(now)
			s.shown = s.track.value(key)[0] != 0
		}
	}
}
