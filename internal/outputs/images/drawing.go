package images

import (
	"errors"

	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/state"
)

// drawing is the state of one call of [Job.Draw]. It makes two passes over the ticks. The survey finds which
// ticks are available and, for automatic framing, one camera that sees them all. The second pass draws them.
// A single picture needs no second pass, because the survey has left its frame in env.
type drawing struct {
	*Job
	summary     *Summary
	env         *render.Env
	framing     *render.Framing
	cameraName  string
	firstCamera *render.Camera // the camera at the first tick; zero for automatic framing; nil before the survey
}

func (d *drawing) autoFramed() bool { return *d.firstCamera == render.Camera{} }

func (d *drawing) survey(frame *state.Frame) (err error) {
	if d.firstCamera == nil {
		d.firstCamera = &render.Camera{}
		d.cameraName, *d.firstCamera, err = d.camera.In(frame)
		if err != nil {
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
	d.summary.Ticks = append(d.summary.Ticks, frame.Tick)
	if !d.autoFramed() {
		return nil
	}
	return d.framing.Add(frame)
}

// splitFailure separates a run's failure from other errors. If drawPartial is set, a failed run is
// drawn as far as it got, so its failure is returned as a result and not as an error.
func splitFailure(err error, drawPartial bool) (*state.Failure, error) {
	var failure *state.Failure
	if drawPartial && errors.As(err, &failure) {
		return failure, nil
	}
	return nil, err
}

func (d *drawing) draw(source Source, ticks tickrange.Ticks, out output) error {
	shot := d.shot
	shot.Camera = *d.firstCamera
	if d.autoFramed() {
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
			_, shot.Camera, err = d.camera.In(frame)
			if err != nil {
				return err
			}
		}
		// The work is pipelined: this picture is drawn while the previous one is written and the next tick is played.
		before := d.env.Read()
		if err := errors.Join(d.env.Update(frame), d.env.Commit(shot)); err != nil || before == nil {
			return err
		}
		return out.add(before)
	})
	_, err = splitFailure(err, d.summary.Failure != nil)
	if err != nil {
		return err
	}
	return out.add(d.env.Read())
}
