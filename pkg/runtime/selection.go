package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// selectSystems returns the systems that play a bundle, in run order.
func (r Registry) selectSystems(b *scene.Bundle, recorded []state.System) ([]System, error) {
	if err := r.Err(); err != nil {
		return nil, err
	}
	if recorded != nil {
		return r.selectRecorded(recorded)
	}
	versions := map[string]int{}
	for _, m := range b.Members {
		if m.Role == state.OwnerScene {
			if m.Version > Version {
				return nil, unknownVersion(m, []int{Version})
			}
			continue
		}
		if _, ok := r.Find(m.Role, m.Version); !ok {
			return nil, unknownVersion(m, r.Versions(m.Role))
		}
		if other := versions[m.Role]; other != 0 && m.Version != 0 && other != m.Version {
			return nil, fault.New(fault.Scene, "members ask for versions %d and %d of %s", other, m.Version, m.Role).
				At("member " + m.ID).Hintf("a scene plays one version of a system")
		}
		versions[m.Role] = cmp.Or(m.Version, versions[m.Role])
	}
	return slices.DeleteFunc(r.Systems(), func(s System) bool {
		version, hasMember := versions[s.Name]
		if len(s.Ports) == 0 { // it has no members to choose a version, so the newest registered one plays
			return s.Version != slices.Max(r.Versions(s.Name))
		}
		return !hasMember || s.Version != cmp.Or(version, r.Versions(s.Name)[0])
	}), nil
}

func unknownVersion(m *scene.Member, have []int) error {
	if have == nil {
		return fault.New(fault.Scene, "this program has no system %s", m.Role).At("member " + m.ID).Hintf("use the program that the scene was built with")
	}
	return fault.New(fault.Scene, "this program has no version %d of %s", m.Version, m.Role).At("member "+m.ID).
		Hintf("it has %s; change the member's version, or upgrade", fmt.Sprint(have))
}

// selectRecorded returns the systems of a trace, in their recorded order. If a recorded version is
// not registered, it uses the nearest later one, or else the newest.
func (r Registry) selectRecorded(recorded []state.System) ([]System, error) {
	var selected []System
	for _, want := range recorded {
		versions := r.Versions(want.Name)
		if versions == nil {
			return nil, fault.New(fault.Trace, "the trace needs the system %q (version %d), which this program lacks", want.Name, want.Version).
				Hintf("replay it with the program that recorded it; describe and export work here on the ticks that it stores")
		}
		if slices.ContainsFunc(selected, func(s System) bool { return s.Name == want.Name }) {
			return nil, fault.New(fault.Trace, "the trace lists the system %s twice", want.Name)
		}
		i, _ := slices.BinarySearch(versions, want.Version)
		s, _ := r.Find(want.Name, versions[min(i, len(versions)-1)])
		selected = append(selected, s)
	}
	return selected, nil
}
