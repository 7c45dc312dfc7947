package view

import (
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/scene"
)

// describeRuns returns the JSON and the meshes of the runs. The played run's objects come first, and
// the ghost's are matched with them by name.
func describeRuns(runs []*LiveRun) (*pageData, []byte) {
	data := &pageData{Up: 2, Fade: appearance.AmbientFade, Notes: []string{}, Objects: []string{}, Names: []string{}, Findings: []finding{}}
	if runs[0].playback.bundle.Up == scene.UpY {
		data.Up = 1
	}
	if set := runs[0].objects; set.leftOut > 0 {
		data.Notes = append(data.Notes, fmt.Sprintf("Only %d of %d objects are shown.", len(set.shown), len(set.shown)+set.leftOut))
	}
	// A table's slots all have one placeholder for a name, so they are matched in their order.
	type identity struct {
		ref string
		nth int
	}
	ms, indexOf := &meshes{entries: []meshEntry{}, byName: map[string][]int{}}, map[identity]int{}
	for i, r := range runs {
		refs, names := r.objects.names()
		indices, seen := make([]int, len(refs)), map[string]int{}
		for own, ref := range refs {
			id := identity{ref, seen[ref]}
			seen[ref]++
			if _, found := indexOf[id]; !found {
				indexOf[id] = len(data.Objects)
				if own >= len(r.objects.shown) && own < r.objects.len() {
					ref = ""
				}
				data.Objects, data.Names = append(data.Objects, ref), append(data.Names, names[own])
			}
			indices[own] = indexOf[id]
		}
		described := r.playback.describe(ms)
		described.Sound = withoutSamples(described.Sound)
		described.Label, described.Tracks = []string{"now", "before the edit"}[i], []*track{}
		for slot, own := range described.Objects {
			described.Objects[slot] = indices[own]
		}
		data.Runs = append(data.Runs, described)
	}
	for _, w := range runs[0].playback.sound.warnings() {
		data.Notes = append(data.Notes, report.EscapeControls(w.Error()))
	}
	data.Meshes = ms.entries
	return data, ms.data
}

// clipUpdate announces the samples of a clip, which follow the meshes in base64. Clips are large and
// seldom edited, so a page keeps them from one scene to the next, by digest.
type clipUpdate struct {
	Digest string `json:"digest"`
	Bytes  int    `json:"bytes"`

	samples []byte
}

func clipDigests(sound *soundData) (digests []string) {
	if sound == nil {
		return nil
	}
	for _, clip := range sound.Clips {
		digests = append(digests, fmt.Sprintf("%x", xxh3.Hash128(clip.Samples).Bytes()))
	}
	return digests
}

// lackedClips returns the clips of some runs that the page lacks. It then has those runs' clips, and no others.
func (f *Follower) lackedClips(runs []*LiveRun) (lacked []clipUpdate) {
	had := f.clips
	f.clips = map[string]bool{}
	for _, r := range runs {
		for i, digest := range r.clipDigests {
			if samples := r.playback.sound.Clips[i].Samples; !had[digest] && !f.clips[digest] {
				lacked = append(lacked, clipUpdate{digest, base64.StdEncoding.EncodedLen(len(samples)), samples})
			}
			f.clips[digest] = true
		}
	}
	return lacked
}

func withoutSamples(sound *soundData) *soundData {
	if sound == nil {
		return nil
	}
	bare := *sound
	bare.Clips = slices.Clone(sound.Clips)
	for i := range bare.Clips {
		bare.Clips[i].Samples = nil
	}
	return &bare
}
