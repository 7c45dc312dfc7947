package program

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"

	"github.com/lsd/lsd/internal/systems/program/child"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Live is a program that has started lsd in order to record on its own. It is the source of the
// inputs, so it takes each step before the world does.
type Live struct {
	// Ticks is the length at which the recording will stop. No step past it is started early.
	Ticks int64

	pipes  child.Pipes
	member *scene.Member // once a build has connected to it
	player *player       // once a world has loaded it

	held  []float64 // by channel
	input state.Input
}

// Adopt makes the host start no program. Instead, the one program member of the scene that it
// builds is the process at the other end of in and out.
func (h *Host) Adopt(in io.Reader, out io.Writer) *Live {
	h.live = &Live{pipes: child.Inherited(in, out)}
	return h.live
}

func (l *Live) connect(ctx context.Context, m *scene.Member, s settings) (*session, error) {
	if l.member != nil {
		return nil, fault.New(fault.Scene, "both %s and %s are programs, so it is not known which of them is recording", l.member.ID, m.ID).
			Hintf("record with a manifest that has one program")
	}
	l.member = m
	return connect(ctx, s, l.pipes, nil)
}

// Next lets the program take its next step, and returns the input with which the world must then
// take that step. The input is valid until the next call. The error is io.EOF if the program has
// closed its run. It is [ErrGone] if the program has gone without doing so, and the input is then
// what it had offered in the step that it did not finish.
//
// A fault in what the program sent is not reported here. It fails the world's step, so that the trace
// records it.
func (l *Live) Next(ctx context.Context, w *runtime.World) (state.Input, error) {
	p, c := l.player, l.player.session
	l.input.Samples, l.input.Commands = l.input.Samples[:0], l.input.Commands[:0]
	if p.err == nil && (c.ahead || l.member.Window.Ticks(w.Bundle().Rate).Contains(w.Frame().Play())) {
		const valueBytes = 8
		channels := len(c.decl.channels)
		c.out = finishIdle(append(beginMessage(c.out, kindInputs), make([]byte, valueBytes*channels)...), channels)
		p.err = c.step(ctx, c.out)
		p.answered = p.err == nil
		if !p.answered { // these offers may be why the step failed, so a replay needs them
			l.gatherOffers(c.reply)
		}
	}
	switch {
	case errors.Is(p.err, ErrGone) || ctx.Err() != nil && p.err != nil:
		return l.input, p.err
	case !p.answered:
		return l.input, nil
	// A program with inputs may have closed because its player quit, which no trace holds. One with none,
	// or with a failed check, must close here in a replay too, so this step is recorded.
	case c.reply.closed && c.reply.check == nil && len(c.decl.channels)+len(c.decl.Commands) > 0:
		p.closed = true
		return l.input, io.EOF
	}
	l.gatherOffers(c.reply)
	return l.input, nil
}

// gatherOffers turns a reply's offers into the input of its step.
func (l *Live) gatherOffers(r *reply) {
	if l.held == nil {
		l.held = make([]float64, len(r.decl.channels))
	}
	for _, o := range r.offers {
		c := &r.decl.channels[o.channel]
		if value := c.deliver(o.value); value != l.held[o.channel] {
			l.held[o.channel] = value
			l.input.Samples = append(l.input.Samples, state.Sample{Seat: c.seat, Action: c.name, Value: value})
		}
	}
	for _, p := range r.packets {
		c := r.decl.Commands[p.command]
		payload := fmt.Appendf(nil, `{"seat":%d,"data":"%s"}`, c.Seat, base64.StdEncoding.EncodeToString([]byte(p.data)))
		l.input.Commands = append(l.input.Commands, state.Command{Name: l.member.ID + "." + c.Name, Payload: payload})
	}
}
