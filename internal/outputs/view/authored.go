package view

import (
	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/scene"
)

// members returns the member of each slot's object, so that the page can find it as member/oid.
func (pb *playback) members() []string {
	members := make([]string, len(pb.layout.slots))
	for i, s := range pb.layout.slots {
		if s.row != scene.NoRow {
			members[i] = report.EscapeControls(pb.bundle.MemberOf(s.row).ID)
		}
	}
	return members
}

// origin is the position that the scene gives an object. It is nil for an entity.
type origin *[3]float64

// origins returns the origin of each slot's object. A page that starts late needs them to tell which objects have left the scene.
func (pb *playback) origins() []origin {
	origins := make([]origin, len(pb.layout.slots))
	for i, s := range pb.layout.slots {
		if s.row != scene.NoRow {
			p := pb.bundle.Object(s.row).Position
			origins[i] = &[3]float64{p.X, p.Y, p.Z}
		}
	}
	return origins
}
