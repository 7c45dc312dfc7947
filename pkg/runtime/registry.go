package runtime

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Version is the runtime's own behaviour version: its fields, its hashes and
// the order of a step.
const Version = 1

// Common ranks. A system with a lower rank loads and runs earlier.
const (
	RankFirst       = 1
	DefaultRank     = 500
	RankAudio       = 800
	RankCalibration = 900
)

// System describes one behaviour version of a piece of simulation logic, such as physics.
type System struct {
	// Name is also the role of its members: lower-case letters, digits and _.
	Name string
	// Version counts from 1. Raise it when the same inputs would give other
	// bits, or the list of fields changes. Each version has its own ports,
	// parameters and defaults.
	Version     int
	Description string
	// Rank orders systems, with ties in the order of registration. Zero is [DefaultRank].
	Rank int

	// Ports are the inputs, such as tables and files, that a member of its role may be given. A
	// system with ports plays in the scenes that have such a member. A system without ports is
	// loaded for every scene, in its newest version, and may opt out with [Loader.Decline]. A system
	// with a [scene.ProgramPort] is loaded once for each member, under that member's id.
	Ports []scene.Port
	// Params are its members' parameters; may be nil.
	Params scene.ParamSet
	// Trajectories is as in [scene.Role].
	Trajectories bool
	// RunWhenPaused keeps it running while the whole world is paused.
	RunWhenPaused bool

	// Load declares the system's fields and functions, once for each world. If it is nil, the
	// system's tables are only read, validated and stored.
	Load func(*Loader) error

	builtin bool // it came through [Registry.WithBuiltin]
	edition int  // as in [scene.Role]

	member *scene.Member // the program that this copy of the system plays, if any
}

// Registry is an immutable set of systems: its methods return a modified copy. The zero value is
// empty.
type Registry struct {
	systems  []System
	reserved []string
	err      error
}

// With returns the registry with more systems. A system with the same name and version as an
// earlier one replaces it. An invalid system is reported by [Registry.Err].
//
// Your system wins over whatever lsd has added since edition 1: a built-in version of the same name
// is left out, and so is a built-in port of the same name. So a later release of lsd cannot break a
// program by taking its names.
func (r Registry) With(systems ...System) Registry {
	r.systems = slices.Clone(r.systems)
	for _, s := range systems {
		s.builtin, s.edition = false, 0
		r.add(s)
	}
	return r
}

// WithBuiltin is With for the systems that come with lsd. They play by default
// in scenes of the given edition or a later one.
func (r Registry) WithBuiltin(edition int, systems ...System) Registry {
	r.systems = slices.Clone(r.systems)
	for _, s := range systems {
		s.builtin, s.edition = true, edition
		r.add(s)
	}
	return r
}

func (r *Registry) add(s System) {
	s.Rank = cmp.Or(s.Rank, DefaultRank)
	i := slices.IndexFunc(r.systems, func(old System) bool { return old.Name == s.Name && old.Version == s.Version })
	switch {
	case !validName(s.Name):
		r.recordError(fault.New(fault.Usage, "a system cannot be named %q", s.Name).Hintf(nameRule))
	case r.isReserved(s.Name):
		r.recordError(fault.New(fault.Usage, "the name %s is reserved for a built-in system", s.Name).Hintf("give yours another name"))
	case s.Version < 1:
		r.recordError(fault.New(fault.Usage, "system %s has version %d", s.Name, s.Version).Hintf("versions count from 1"))
	case i >= 0 && !r.isNewName(s.Name):
		s.edition = cmp.Or(s.edition, r.systems[i].edition)
		r.systems[i] = s
		r.removeShadowed(s)
	case s.builtin && r.Versions(s.Name) != nil: // beside its other versions, so that ties in rank fall alike in every edition
		r.systems = slices.Insert(r.systems, slices.IndexFunc(r.systems, func(old System) bool { return old.Name == s.Name })+1, s)
	default:
		r.removeShadowed(s)
		r.systems = append(r.systems, s)
	}
}

// Builtin reports whether a system that a registry returned came with lsd.
func (s System) Builtin() bool { return s.builtin }

// isNew reports whether lsd added the system after edition 1.
func (s System) isNew() bool { return s.builtin && s.edition > 1 }

// isNewName reports whether every system of that name is new. A user's system
// then keeps its own place in the order of registration, as it did before.
func (r *Registry) isNewName(name string) bool {
	return !slices.ContainsFunc(r.systems, func(s System) bool { return s.Name == name && !s.isNew() })
}

// removeShadowed removes the new built-in systems and ports whose names a user's system also has.
func (r *Registry) removeShadowed(own System) {
	if own.builtin {
		return
	}
	taken := func(p scene.Port) bool {
		return slices.ContainsFunc(own.Ports, func(mine scene.Port) bool { return isDeclared(mine) && mine.Name() == p.Name() })
	}
	var kept []System
	for _, s := range r.systems {
		if s.isNew() {
			hadPorts := len(s.Ports) > 0
			s.Ports = slices.DeleteFunc(slices.Clone(s.Ports), taken)
			if s.Name == own.Name || hadPorts && len(s.Ports) == 0 {
				continue
			}
		}
		kept = append(kept, s)
	}
	r.systems = kept
}

// isDeclared reports whether a port can be asked its name. [Registry.Err] reports one that cannot.
func isDeclared(p scene.Port) bool { return p != nil && !reflect.ValueOf(p).IsZero() }

// Without returns the registry with every version of a system taken out.
func (r Registry) Without(name string) Registry {
	switch {
	case r.isReserved(name):
		r.recordError(fault.New(fault.Usage, "the built-in system %s cannot be unregistered", name).Hintf("leave it in: it costs nothing in a scene that does not use it"))
	case r.Versions(name) == nil:
		r.recordError(fault.New(fault.Usage, "no system is named %q", name).Suggest(name, r.names()))
	default:
		r.systems = slices.DeleteFunc(slices.Clone(r.systems), func(s System) bool { return s.Name == name })
	}
	return r
}

// Reserve returns a registry in which the names can no longer be registered or unregistered.
func (r Registry) Reserve(names ...string) Registry {
	r.reserved = slices.Concat(r.reserved, names)
	return r
}

// Err returns the first error from building the registry.
func (r Registry) Err() error {
	if r.err != nil {
		return r.err
	}
	if err := scene.CheckRoles(r.Roles()); err != nil {
		return fault.From(err, fault.Usage)
	}
	return nil
}

// Systems returns every version of every system, in run order.
func (r Registry) Systems() []System {
	systems := slices.Clone(r.systems)
	slices.SortStableFunc(systems, func(a, b System) int { return cmp.Compare(a.Rank, b.Rank) })
	return systems
}

// Versions returns the versions of a system, oldest first.
func (r Registry) Versions(name string) []int {
	var versions []int
	for _, s := range r.systems {
		if s.Name == name {
			versions = append(versions, s.Version)
		}
	}
	slices.Sort(versions)
	return versions
}

// Find returns one version of a system; version 0 stands for the oldest.
func (r Registry) Find(name string, version int) (System, bool) {
	if versions := r.Versions(name); version == 0 && versions != nil {
		version = versions[0]
	}
	for _, s := range r.systems {
		if s.Name == name && s.Version == version {
			return s, true
		}
	}
	return System{}, false
}

// Roles returns what [scene.Build] needs of the systems that have ports: for
// each, its newest version with the earlier ones under Older.
func (r Registry) Roles() []scene.Role {
	var roles []scene.Role
	for _, name := range r.names() {
		var all []scene.Role
		for _, version := range r.Versions(name) {
			if s, _ := r.Find(name, version); len(s.Ports) > 0 {
				all = append(all, scene.Role{
					Name: s.Name, Ports: s.Ports, Params: s.Params, Trajectories: s.Trajectories, Version: s.Version, Edition: s.edition,
				})
			}
		}
		if last := len(all) - 1; last >= 0 {
			all[last].Older = all[:last]
			roles = append(roles, all[last])
		}
	}
	return roles
}

func (r Registry) names() []string {
	var names []string
	for _, s := range r.systems {
		if !slices.Contains(names, s.Name) {
			names = append(names, s.Name)
		}
	}
	return names
}

func (r Registry) isReserved(name string) bool {
	return name == state.OwnerScene || name == state.OwnerRuntime || slices.Contains(r.reserved, name)
}

func (r *Registry) recordError(e *fault.Error) {
	if r.err == nil {
		r.err = e
	}
}

const nameRule = "a name is lower-case letters, digits and _, and starts with a letter"

func validName(name string) bool {
	for i, c := range name {
		if (c < 'a' || c > 'z') && (i == 0 || c != '_' && (c < '0' || c > '9')) {
			return false
		}
	}
	return name != ""
}
