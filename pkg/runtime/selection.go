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
		return r.selectRecorded(b, recorded)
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
	return forEachProgram(b, slices.DeleteFunc(r.Systems(), func(s System) bool {
		version, hasMember := versions[s.Name]
		if len(s.Ports) == 0 { // it has no members to choose a version, so the newest of the scene's edition plays
			return s.Version != r.newestIn(b.Edition, s.Name)
		}
		return !hasMember || s.Version != cmp.Or(version, r.Versions(s.Name)[0])
	}))
}

// newestIn returns the newest version of a system that an edition has, or 0.
func (r Registry) newestIn(edition int, name string) (version int) {
	for _, s := range r.systems {
		if s.Name == name && s.edition <= max(edition, 1) {
			version = max(version, s.Version)
		}
	}
	return version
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
func (r Registry) selectRecorded(b *scene.Bundle, recorded []state.System) ([]System, error) {
	var selected []System
	for _, want := range recorded {
		role, program := roleOf(b, want.Name)
		versions := r.Versions(role)
		if versions == nil {
			return nil, fault.New(fault.Trace, "the trace needs the system %q (version %d), which this program lacks", want.Name, want.Version).
				Hintf("replay it with the program that recorded it; describe and export work here on the ticks that it stores")
		}
		if slices.ContainsFunc(selected, func(s System) bool { return s.Name == want.Name }) {
			return nil, fault.New(fault.Trace, "the trace lists the system %s twice", want.Name)
		}
		i, _ := slices.BinarySearch(versions, want.Version)
		s, _ := r.Find(role, versions[min(i, len(versions)-1)])
		if program != nil || s.playsPrograms() {
			var err error
			s, err = s.forProgram(program)
			if err != nil {
				return nil, err
			}
		}
		selected = append(selected, s)
	}
	return selected, nil
}

// Plays reports whether the registry can play the system that a schema of this bundle names. It
// cannot play a program that has no command, as in a bundle from a trace.
func (r Registry) Plays(b *scene.Bundle, system string) bool {
	role, program := roleOf(b, system)
	return r.Versions(role) != nil && (program == nil || program.Program.CanPlay())
}

// roleOf returns the name under which a system is registered, and its member if it is a program.
func roleOf(b *scene.Bundle, system string) (string, *scene.Member) {
	if m := b.Member(system); m != nil && m.Program != nil {
		return m.Role, m
	}
	return system, nil
}

func (s System) playsPrograms() bool {
	return slices.ContainsFunc(s.Ports, func(p scene.Port) bool { return p.Kind() == scene.KindProgram })
}

// forProgram returns the copy of the system that plays one member, which may be nil in a damaged trace.
func (s System) forProgram(m *scene.Member) (System, error) {
	switch {
	case m == nil || m.Program == nil || !s.playsPrograms():
		return s, fault.New(fault.Trace, "the scene was built with another system named %s than this program has", s.Name).
			Hintf("use the program that the scene was built with")
	case !m.Program.CanPlay():
		return s, fault.New(fault.Trace, "%s is a program, and only a manifest on disk starts one", m.ID).
			Hintf("a trace stores no command: name its manifest with --scene")
	case m.ID == state.OwnerScene || m.ID == state.OwnerRuntime:
		return s, errProgramID(m)
	}
	s.Name, s.member = m.ID, m
	return s, nil
}

// forEachProgram replaces each system that plays programs by one copy for each of its members.
func forEachProgram(b *scene.Bundle, systems []System) (all []System, _ error) {
	for _, s := range systems {
		if !s.playsPrograms() {
			if _, program := roleOf(b, s.Name); program != nil {
				return nil, errProgramID(program)
			}
			all = append(all, s)
			continue
		}
		for _, m := range b.Members {
			if m.Role != s.Name {
				continue
			}
			one, err := s.forProgram(m)
			if err != nil {
				return nil, err
			}
			all = append(all, one)
		}
	}
	return all, nil
}

func errProgramID(m *scene.Member) error {
	return fault.New(fault.Scene, "a program is known by its id, and a system of the scene is already named %s", m.ID).
		At("member " + m.ID).Hintf("give the member another id")
}
