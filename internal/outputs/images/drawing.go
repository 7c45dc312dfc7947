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
type drawing struct {
	*Film
	summary     *Summary
	env         *render.Env
	framing     *render.Framing
	cameraName  string         // of the camera
	firstCamera *render.Camera // where that is at the first tick; zero for the framing
}

func (d *drawing) autoFramed() bool { return *d.firstCamera == render.Camera{} }

func (d *drawing) survey(frame *state.Frame) (err error) {
	if d.firstCamera == nil {
		d.firstCamera = &render.Camera{}
		if d.cameraName, *d.firstCamera, err = d.camera.In(frame); err != nil {
			return err
		}
		if err := d.env.Update(frame); err != nil {
			return err
		}
	}
	if d.summary.Authored {
		d.env.UnsetTime()
		return nil
	}
	if d.summary.Ticks = append(d.summary.Ticks, frame.Tick); !d.autoFramed() {
		return nil
	}
	return d.framing.Add(frame)
}

// endedBy parts the failure of a run that is to be drawn as far as it got from other errors.
func splitFailure(err error, drawn bool) (*state.Failure, error) {
	var failure *state.Failure
	if drawn && errors.As(err, &failure) {
		return failure, nil
	}
	return nil, err
}

func (d *drawing) draw(source Source, ticks tickrange.Ticks, out output) error {
	shot := d.shot
	if shot.Camera = *d.firstCamera; d.autoFramed() {
		shot.Camera = d.framing.Camera()
	}
	d.summary.Camera = channels.Describe(d.cameraName, shot.Camera)
	if !d.series {
		if err := d.env.Commit(shot); err != nil {
			return err
		}
		return out.add(d.env.Read())
	}
	ticks.Last = d.summary.Ticks[len(d.summary.Ticks)-1]
	_, err := source.Frames(ticks, "drawing", func(frame *state.Frame) (err error) {
		if !d.autoFramed() {
			if _, shot.Camera, err = d.camera.In(frame); err != nil {
				return err
			}
		}
		// Each picture is drawn while the one before is written and the next tick is played.
		before := d.env.Read()
		if err := errors.Join(d.env.Update(frame), d.env.Commit(shot)); err != nil || before == nil {
			return err
		}
		return out.add(before)
	})
	if _, err = splitFailure(err, d.summary.Failure != nil); err != nil {
		return err
	}
	return out.add(d.env.Read())
}
