package runtime

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Commit applies a command that has been validated. An error from it ends the run.
type Commit func(*Tick) error

// command is a declared command, with the type of its payload erased.
type command struct {
	owner   *Loader
	payload []scene.ColumnInfo
	// read decodes a payload, and returns the prepare function bound to it.
	read func(payload []byte) (func(*View) (Commit, error), error)
}

// Refusal is a command that a step rejected. The command changed nothing.
type Refusal struct {
	Index int // among the step's commands
	Err   error
}

// Command declares the command "system.name". Commands are how the host changes a system's state in
// a way that is recorded and replayed. The JSON payload is decoded into P, using the struct tags of
// [scene.Table].
//
// A step applies its commands in order, before any phase. prepare may only read the world. It
// either refuses the command with an error, or returns the function that applies it.
func Command[P any](l *Loader, name string, prepare func(*View, P) (Commit, error)) {
	w, params := l.w, scene.Params[P]()
	l.beginDeclaration()
	if !validName(name) {
		l.misuse("a command cannot be named %q", name).hintf(nameRule)
	}
	if l != w.runtimeLoader {
		name = l.system.Name + "." + name
	}
	if err := params.Err(); err != nil {
		l.misuse("the payload of %s: %w", name, err)
	}
	if w.commands[name] != nil {
		l.misuse("the command %s is declared twice", name)
	}
	w.commands[name] = &command{owner: l, payload: params.Columns(), read: func(payload []byte) (func(*View) (Commit, error), error) {
		value, err := params.Decode(w.bundle, "payload of "+name, payload)
		return func(v *View) (Commit, error) { return prepare(v, value) }, err
	}}
}

// CheckCommand validates a command's name and payload. Any goroutine may call it. A step can still
// refuse a valid command because of the world's state.
func (w *World) CheckCommand(c state.Command) error {
	if c.Name == restoreName {
		return w.checkRestore(c.Payload)
	}
	_, _, err := w.readCommand(c)
	return err
}

func (w *World) readCommand(c state.Command) (*Loader, func(*View) (Commit, error), error) {
	declared := w.commands[c.Name]
	if declared == nil {
		unknown := fault.New(fault.Usage, "there is no command %q", c.Name).Suggest(c.Name, w.schema.Commands)
		if c.Name == "spawn" || c.Name == "despawn" {
			unknown.Hint = "it is for prefabs, which are scene members with params: {copies: N}, in edition 2; " + unknown.Hint
		}
		return nil, nil, unknown
	}
	prepare, err := declared.read(c.Payload)
	return declared.owner, prepare, err
}

// Refusals returns the commands that the last step rejected. The slice is valid until the next
// step.
func (w *World) Refusals() []Refusal { return w.refusals }

// TryCommand returns the error with which a step would refuse a command in the current state, or
// nil. It changes nothing.
func (w *World) TryCommand(c state.Command) error {
	if err := w.checkReady(); err != nil {
		return err
	}
	return outsideStepError(w.runGuarded(func() error {
		_, _, err := w.prepare(c)
		return err
	}))
}

func (w *World) prepare(c state.Command) (*Loader, Commit, error) {
	owner, prepare, err := w.readCommand(c)
	if err != nil {
		return nil, nil, err
	}
	if !owner.active() {
		return nil, nil, fault.New(fault.Run, "%s is outside its window", owner.system.Name)
	}
	w.running, w.derivedOnly = owner, true
	commit, err := prepare(&w.view)
	w.derivedOnly = false
	return owner, commit, err
}

// applyCommands prepares and commits each command in turn.
func (w *World) applyCommands(commands []state.Command) error {
	for i, c := range commands {
		owner, commit, err := w.prepare(c)
		if w.cancelled(err) { // not a refusal, because a replay would not reproduce it
			return err
		}
		if err != nil {
			w.refusals = append(w.refusals, Refusal{Index: i, Err: err})
		}
		if err != nil || commit == nil {
			continue
		}
		if err := commit(&owner.tick); err != nil {
			return w.systemError(fault.New(fault.Run, "command %s: %w", c.Name, err))
		}
		if err := w.afterWrite(); err != nil {
			return err
		}
	}
	return nil
}

type objectPayload struct {
	Object scene.Row `lsd:"object" alias:"oid"`
}

type teleportPayload struct {
	Object   scene.Row            `lsd:"object" alias:"oid"`
	Position scene.Opt[geom.Vec3] `lsd:"position" unit:"m"`
	Rotation scene.Opt[geom.Quat] `lsd:"rotation"`
}

type pausePayload struct {
	System string `lsd:"system" label:"A system's name; empty for the whole world"`
}

// declareCommands declares the built-in commands that every world accepts.
func (w *World) declareCommands() {
	always := func(apply func(*Tick)) (Commit, error) {
		return func(t *Tick) error {
			apply(t)
			return nil
		}, nil
	}
	for name, on := range map[string]bool{"enable": true, "disable": false} {
		Command(w.runtimeLoader, name, func(_ *View, p objectPayload) (Commit, error) {
			if on && w.prefabs.isFree(p.Object) {
				return nil, fault.New(fault.Run, "%q is in a free copy of the prefab %s", w.bundle.Ref(p.Object), w.bundle.MemberOf(p.Object).ID).Hintf("spawn starts a copy")
			}
			return always(func(t *Tick) { t.setEnabled(p.Object, on) })
		})
	}
	Command(w.runtimeLoader, "teleport", func(_ *View, p teleportPayload) (Commit, error) {
		if !p.Position.Set && !p.Rotation.Set {
			return nil, fault.New(fault.Usage, "teleport has neither a position nor a rotation").Hintf("give one or both")
		}
		c := &w.core
		to := geom.Pose{Position: p.Position.Value, Rotation: p.Rotation.Value}
		if !p.Position.Set {
			to.Position = dense[geom.Vec3](c.positionField.target(p.Object)).Read()[p.Object]
		}
		if !p.Rotation.Set {
			to.Rotation = dense[geom.Quat](c.rotationField.target(p.Object)).Read()[p.Object]
		}
		return always(func(t *Tick) { t.Teleport(p.Object, to) })
	})
	Command(w.runtimeLoader, restoreName, w.prepareRestore)
	Command(w.runtimeLoader, "reset", func(*View, struct{}) (Commit, error) { return always((*Tick).RequestReset) })
	for name, paused := range map[string]bool{"pause": true, "resume": false} {
		Command(w.runtimeLoader, name, func(_ *View, p pausePayload) (Commit, error) {
			var names []string
			for _, l := range w.systems {
				names = append(names, l.system.Name)
			}
			if p.System != "" && !slices.Contains(names, p.System) {
				return nil, fault.New(fault.Usage, "no system %q plays in this scene", p.System).Suggest(p.System, names)
			}
			return func(*Tick) error { return w.setPaused(p.System, paused) }, nil
		})
	}
}

// setPaused pauses or resumes one system, or with "" the whole world.
func (w *World) setPaused(system string, paused bool) error {
	field, key := w.core.paused, xxh3.HashString(system)
	keys := slices.DeleteFunc(slices.Clone(field.Read()), func(k uint64) bool { return k == key })
	if paused {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	field.Resize(len(keys))
	copy(field.Write(0, len(keys)), keys)
	return w.syncPauses()
}

func (w *World) isPaused(system string) bool {
	return slices.Contains(w.core.paused.Read(), xxh3.HashString(system))
}

// syncPauses copies the field runtime.paused into the scheduler's pause flags.
func (w *World) syncPauses() (err error) {
	w.pausedAll = w.isPaused("")
	if w.pausedAll {
		err = w.scheduler.Pause()
	} else {
		err = w.scheduler.Resume()
	}
	for _, t := range w.tasks {
		if t.id != 0 && !t.derivedOnly() {
			err = cmp.Or(err, w.scheduler.SetPaused(t.id, w.isPaused(t.owner.system.Name)))
		}
	}
	return err
}
