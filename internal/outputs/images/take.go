package images

import (
	"errors"

	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/state"
)

// take is one drawing of a film. It goes through the ticks twice: first to learn which
// there are and to frame them all with one camera, then to draw them.
type take struct {
	*Film
	summary *Summary
	env     *render.Env
	framing *render.Framing
	name    string         // of the camera
	first   *render.Camera // where that is at the first tick; zero for the framing
}

func (t *take) framed() bool { return *t.first == render.Camera{} }

func (t *take) survey(frame *state.Frame) (err error) {
	if t.first == nil {
		t.first = &render.Camera{}
		if t.name, *t.first, err = t.camera.In(frame); err != nil {
			return err
		}
		if err := t.env.Update(frame); err != nil {
			return err
		}
	}
	if t.summary.Authored {
		t.env.UnsetTime()
		return nil
	}
	if t.summary.Ticks = append(t.summary.Ticks, frame.Tick); !t.framed() {
		return nil
	}
	return t.framing.Add(frame)
}

// endedBy parts the failure of a run that is to be drawn as far as it got from other errors.
func endedBy(err error, drawn bool) (*state.Failure, error) {
	var failure *state.Failure
	if drawn && errors.As(err, &failure) {
		return failure, nil
	}
	return nil, err
}

func (t *take) shoot(source Source, ticks tickrange.Ticks, out output) error {
	shot := t.shot
	if shot.Camera = *t.first; t.framed() {
		shot.Camera = t.framing.Camera()
	}
	t.summary.Camera = channels.Describe(t.name, shot.Camera)
	if !t.series {
		if err := t.env.Commit(shot); err != nil {
			return err
		}
		return out.add(t.env.Read())
	}
	ticks.Last = t.summary.Ticks[len(t.summary.Ticks)-1]
	_, err := source.Frames(ticks, "drawing", func(frame *state.Frame) (err error) {
		if !t.framed() {
			if _, shot.Camera, err = t.camera.In(frame); err != nil {
				return err
			}
		}
		// Each picture is drawn while the one before is written and the next tick is played.
		before := t.env.Read()
		if err := errors.Join(t.env.Update(frame), t.env.Commit(shot)); err != nil || before == nil {
			return err
		}
		return out.add(before)
	})
	if _, err = endedBy(err, t.summary.Failure != nil); err != nil {
		return err
	}
	return out.add(t.env.Read())
}
