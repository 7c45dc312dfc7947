package program

import (
	"slices"

	"github.com/lsd/lsd/internal/base/finite"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
)

// A step whose inputs are known is started early, so that the program works while lsd does. That is
// done only once it is sure that the run goes on, so the program cannot tell the difference.

// smallTickBytes is the size of the largest tick that is worth scanning twice for NaNs, in order to
// start the next step before it is stored.
const smallTickBytes = 1 << 12

// anticipate starts the next step after a tick is complete. It does not for a program with a savestate,
// which may still be asked for that of this tick.
func (p *player) anticipate(v *runtime.View, idleSteps int64, alone bool) {
	if live := p.host.live; live != nil {
		idleSteps = live.Ticks - v.Tick
	}
	if idleSteps <= 0 || p.saved.mode == bySavestate {
		return
	}
	if alone && p.scanner != nil && p.member.Window == (scene.Window{}) {
		p.idleUntil = v.Tick + idleSteps
	}
	p.beginNextStep(v)
}

// anticipateBeforeStoring starts the next step as soon as a tick has arrived. With no other system,
// only a failed check or a NaN in that tick could still end the run.
func (p *player) anticipateBeforeStoring(v *runtime.View) {
	r := p.session.reply
	if v.Tick >= p.idleUntil || r.check != nil {
		return
	}
	if _, _, found := p.scanner.Find(r.fields); !found {
		p.beginNextStep(v)
	}
}

func (p *player) beginNextStep(v *runtime.View) {
	if c := p.session; p.err == nil && !c.over && !c.ahead {
		c.out = p.inputs.message(c.out, v, true)
		p.err = c.beginStep(v.Context(), c.out)
	}
}

// scannerFor returns a scanner that takes a whole tick as one row, or nil if ticks are large or vary in size.
func scannerFor(d *declarations) *finite.Scanner {
	if d.fixedBytes > smallTickBytes || len(d.Tables) > 0 {
		return nil
	}
	var layout ecs.Layout
	for i := range d.Fields {
		f := &d.Fields[i]
		layout = append(layout, slices.Repeat(ecs.Layout{{Kind: f.Type}}, f.values()*f.scalars)...)
	}
	return new(finite.For(layout))
}
