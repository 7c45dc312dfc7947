package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lsd/lsd/internal/base/finite"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// player plays one program in one world.
type player struct {
	host    *Host
	member  *scene.Member
	session *session
	rows    []scene.Row // of each declared object

	fields *fields
	inputs *inputs
	events []*runtime.Event[struct{}]
	saved  savedState

	scanner   *finite.Scanner // for the whole of a small tick, and otherwise nil
	idleUntil int64           // the steps from the ticks before this one may be started before their tick is stored

	answered bool  // the session holds a reply that no step has used; only in live mode
	closed   bool  // the program's run is complete
	ended    bool  // and it has been waited for
	err      error // what went wrong outside a step, for the next step or the end to report
}

// load declares one member's program in a world.
func (h *Host) load(l *runtime.Loader) error {
	m := l.Members()[0]
	c, err := h.sessionFor(l.Context(), m, l.Bundle().Rate)
	if err != nil {
		return err
	}
	p := &player{host: h, member: m, session: c}
	l.OnClose(func() error { return p.session.Close() })
	p.rows, err = rowsOf(m, c.decl)
	if err != nil {
		return err
	}
	p.fields = declareFields(l, m.ID, c.decl, p.rows)
	p.scanner = scannerFor(c.decl)
	p.inputs = declareInputs(l, c.decl)
	p.saved = declareSavedState(l, c.decl.Restore)
	for _, name := range c.decl.Events {
		p.events = append(p.events, runtime.NewEvent[struct{}](l, name))
	}
	l.Lasts(m.Window.Ticks(l.Bundle().Rate).End) // with no window, that is until it closes
	l.Program(runtime.Program{Step: p.step, Anticipate: p.anticipate, Save: p.save, Restore: p.restore, End: p.end, Status: p.status})
	l.On(runtime.Start, p.store)
	l.On(runtime.Before, p.store)
	l.Describe(func() any { return description{Restore: c.decl.Restore, Params: c.decl.Params} })
	if h.live != nil {
		h.live.player = p
	}
	return nil
}

// description is the detail that describe shows for a program.
type description struct {
	Restore restoreMode `json:"restore"`
	Params  []paramDecl `json:"params,omitempty"`
}

// sessionFor returns the session that the build has left, or starts another.
func (h *Host) sessionFor(ctx context.Context, m *scene.Member, rate scene.Rate) (*session, error) {
	s, err := settingsOf(m, rate)
	if err != nil {
		return nil, err
	}
	if kept := m.Program.Take(); kept != nil {
		if c, ok := kept.(*session); ok && bytes.Equal(c.hello, s.hello) {
			return c, nil
		}
		_ = kept.Close() // it was started for another rate or other parameters
	}
	c, err := h.connect(ctx, m, s)
	if err != nil {
		return nil, startFault(m, err)
	}
	return c, nil
}

// rowsOf returns the row of each declared object. They must be the member's objects.
func rowsOf(m *scene.Member, d *declarations) ([]scene.Row, error) {
	rows := make([]scene.Row, len(d.Objects))
	for i, o := range d.Objects {
		rows[i], _ = m.Row(o.OID)
	}
	if lo, hi := m.Rows(); int(hi-lo) != len(rows) || slices.Contains(rows, scene.NoRow) {
		return nil, fault.New(fault.Run, "the program %s declares other objects than when the scene was built", m.ID).
			Hintf("it must declare the same objects every time that it starts with the same parameters")
	}
	return rows, nil
}

// step has the program take a step, and leaves its reply in the session.
func (p *player) step(v *runtime.View) error {
	c := p.session
	switch {
	case p.err != nil:
		return p.err
	case p.closed:
		return runtime.ErrEnded
	case p.answered:
		p.answered = false
	case c.over:
		return errors.New("the program has exited, because its run was over")
	default:
		if !c.ahead {
			c.out = p.inputs.message(c.out, v, false)
		} else if p.inputs.differFromSent(v) {
			return errors.New("the program has taken this step with no input, as World.Anticipate promised")
		}
		if err := c.step(v.Context(), c.out); err != nil {
			return err
		}
		if !c.reply.closed {
			p.inputs.compareOffers(c.reply, v)
		}
	}
	if c.reply.closed {
		p.closed = true
		return runtime.ErrEnded
	}
	p.anticipateBeforeStoring(v)
	return nil
}

// store writes the program's reply into the world.
func (p *player) store(t *runtime.Tick) error {
	r := p.session.reply
	p.fields.store(t, r)
	p.saved.noteSteps(t, p.session.steps)
	for _, e := range r.events {
		p.events[e.index].Emit(t, p.rowOf(e.a), p.rowOf(e.b), struct{}{})
	}
	if r.check != nil {
		t.FailCheckWith(r.check.Name, scene.NoRow, r.check.Message)
	}
	t.Count(len(p.rows))
	return nil
}

func (p *player) rowOf(object int32) scene.Row {
	if object < 0 {
		return scene.NoRow
	}
	return p.rows[object]
}

// end waits for the program to finish. A check that failed is reported before a bad exit status,
// which it may well have caused.
func (p *player) end(v *runtime.View) error {
	c := p.session
	if p.ended || p.err != nil {
		return p.err
	}
	p.ended = true
	err := c.end(v.Context())
	if c.reply.check != nil {
		return cmp.Or(v.Context().Err(), error(c.reply.check))
	}
	return err
}

func (p *player) status() runtime.ProgramStatus {
	status := runtime.ProgramStatus{Restorable: p.session.decl.Restore != byRestart, Closed: p.closed, Offers: slices.Clone(p.inputs.differing)}
	status.Fields, status.Unchanged = p.fields.unchanged()
	return status
}
