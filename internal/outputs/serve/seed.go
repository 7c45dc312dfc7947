package serve

import (
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/scene"
)

// seedName is the parameter that a reset's seed sets, and the label under which a trace stores it.
const seedName = "seed"

// seededMembers returns the ids of the members that have a parameter named seed.
func seededMembers(b *scene.Bundle) (ids []string) {
	for _, m := range b.Members {
		if m.Params.Column(seedName) != nil {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// changesOnlySeeds reports whether a reset, whose overrides come to sets, does no more to a variant than
// give its kernels a seed. The seed of any other system may have a type or a range that only a build checks.
func (s *Session) changesOnlySeeds(r *request, old *variant, sets []string) bool {
	for _, id := range s.seeded {
		m := old.bundle.Member(id)
		if m == nil || m.Role != "kernels" {
			return false
		}
		if system, _ := s.config.Registry.Find(m.Role, 0); !system.Builtin() {
			return false
		}
	}
	isSeed := func(set string) bool {
		id, name, _ := strings.Cut(keyOf(set), ".")
		return slices.Contains(s.seeded, id) && strings.EqualFold(name, seedName)
	}
	others := func(sets []string) []string { return slices.DeleteFunc(slices.Clone(sets), isSeed) }
	return r.Seed != nil && !slices.ContainsFunc(r.Set, isSeed) && slices.Equal(others(sets), others(old.sets))
}

// withSeed returns the bundle that a build would give if some kernels members had another seed. It
// shares all other data with the old one.
func withSeed(old *scene.Bundle, ids []string, seed int64) (*scene.Bundle, error) {
	bundle := *old
	bundle.Members = nil
	for _, m := range old.Members {
		member := *m
		if slices.Contains(ids, m.ID) {
			params := *m.Params
			params.Columns = slices.Clone(params.Columns)
			params.Column(seedName).Ints = []int64{seed}
			member.Params = &params
		}
		bundle.Members = append(bundle.Members, &member)
	}
	err := bundle.Index()
	return &bundle, err
}
