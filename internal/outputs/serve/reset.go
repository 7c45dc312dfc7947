package serve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// variant is the scene as built with some overrides. Worlds share the session's first one until a
// reset gives them overrides of their own.
type variant struct {
	bundle *scene.Bundle
	sets   []string
	// warnings are those of its build that the first variant does not have.
	warnings []*fault.Error
	// renderer is created by the first render request.
	renderer func() (*render.Renderer, error)
}

// newVariant returns a variant whose renderer has room for a number of worlds.
func newVariant(bundle *scene.Bundle, sets []string, envs, workers int) *variant {
	return &variant{bundle: bundle, sets: sets, renderer: sync.OnceValues(func() (*render.Renderer, error) {
		return render.New(bundle, render.Options{Workers: workers, Envs: envs})
	})}
}

// shareFiles makes a new bundle use the bytes of the embedded files that another has too. Otherwise each
// world would hold its own copy of a robot's meshes.
func shareFiles(bundle, with *scene.Bundle) {
	for i, f := range bundle.Files {
		if data, found := with.File(f.Name); found && bytes.Equal(data, f.Data) {
			bundle.Files[i].Data = data
		}
	}
}

// overrides are texts of the form KEY=VALUE, as --set takes them. In JSON they may also be an object.
type overrides []string

func (o *overrides) UnmarshalJSON(text []byte) error {
	const hint = `write it as in {"op": "reset", "set": {"physics/crate.mass": 2}}`
	if text[0] != '{' {
		if err := (*names)(o).UnmarshalJSON(text); err != nil {
			return fault.New(fault.Usage, "set: expected an object, or a list of texts KEY=VALUE").Hintf(hint)
		}
		return nil
	}
	// The keys are read in order, because the last override of a value wins.
	*o = overrides{}
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, _ = decoder.Token() // the caller has checked the syntax, so none of these reads fails
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		var raw json.RawMessage
		_ = decoder.Decode(&raw)
		value := string(raw)
		if value == "null" {
			return fault.New(fault.Usage, "set: expected a value for %s, found null", key).Hintf(hint)
		}
		if raw[0] == '"' {
			_ = json.Unmarshal(raw, &value)
		}
		*o = append(*o, key+"="+value)
	}
	return nil
}

func keyOf(set string) string {
	key, _, _ := strings.Cut(set, "=")
	return strings.TrimSpace(key)
}

// withOverrides returns sets followed by more. It drops an override whose key comes again, so that
// the list does not grow from one episode to the next.
func withOverrides(sets []string, more ...string) []string {
	sets = slices.Clone(sets)
	for _, set := range more {
		sets = slices.DeleteFunc(sets, func(old string) bool { return keyOf(old) == keyOf(set) })
		sets = append(sets, set)
	}
	return sets
}

// reset serves the op reset. With overrides or a seed, it ends the run and starts another from tick
// 0. That run has a trace of its own, because a trace holds one scene.
func (e *env) reset(r *request, rep *reply) error {
	if r.Set == nil && r.Seed == nil {
		return e.restore(runtime.RestoreCommand(nil), rep)
	}
	seed, sets := e.seed, e.variant.sets
	if r.Seed != nil {
		seed = strconv.FormatInt(*r.Seed, 10)
		for _, id := range e.session.seeded {
			sets = withOverrides(sets, id+"."+seedName+"="+seed)
		}
	}
	sets = withOverrides(sets, r.Set...)
	next, err := e.variantFor(r, sets)
	if err != nil {
		return err
	}
	if err := e.restart(next, seed); err != nil {
		return err
	}
	rep.Failure = e.world.Failure()
	for _, w := range next.warnings {
		rep.Warnings = append(rep.Warnings, strings.TrimSuffix(w.Error()+"; "+w.Hint, "; "))
	}
	if e.recorder != nil {
		rep.Trace = e.tracePath(len(e.traces))
	}
	return nil
}

// variantFor returns the variant for a reset, whose overrides come to sets. It builds the scene only if it must.
func (e *env) variantFor(r *request, sets []string) (*variant, error) {
	s, old := e.session, e.variant
	if slices.Equal(sets, old.sets) {
		return old, nil
	}
	if s.changesOnlySeeds(r, old, sets) {
		bundle, err := withSeed(old.bundle, s.seeded, *r.Seed)
		next := newVariant(bundle, sets, 1, e.workers())
		next.warnings = old.warnings
		return next, err
	}
	project, err := s.config.Build(sets)
	if err != nil {
		return nil, err
	}
	shareFiles(project.Bundle, s.base.bundle)
	next := newVariant(project.Bundle, sets, 1, e.workers())
	next.warnings = slices.DeleteFunc(project.Warnings, func(w *fault.Error) bool {
		return slices.ContainsFunc(s.config.Warnings, func(known *fault.Error) bool { return known.Error() == w.Error() })
	})
	if s.config.Strict && len(next.warnings) > 0 {
		return nil, (&fault.List{Faults: next.warnings}).Err()
	}
	return next, nil
}

// restart ends the run and starts one of a variant. If the variant cannot be played, nothing changes.
func (e *env) restart(next *variant, seed string) error {
	if next == e.variant && e.initial != nil && e.world.Whole() && !e.closed {
		e.queued = nil
		e.fatal = e.world.Restore(e.initial)
		return e.fatal
	}
	w, err := e.loadWorld(next)
	if err != nil {
		return err
	}
	layout, err := e.layout.rebind(w, next != e.variant)
	if err != nil {
		return errors.Join(err, w.Close())
	}
	unused := e.traceIsUnused()
	e.fatal = e.close(true)
	if e.fatal != nil {
		return cmp.Or(e.fatal, w.Close())
	}
	if unused { // the new trace replaces one that has no step
		e.traces = e.traces[:len(e.traces)-1]
	}
	e.variant, e.seed, e.layout, e.queued = next, seed, layout, nil
	e.restarted = true
	clear(e.observers)
	e.fatal = e.start(w)
	return e.fatal
}
