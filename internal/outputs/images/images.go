// Package images renders selected ticks of a trace or a scene to PNG, GIF or NumPy files.
//
// Every check that can fail is made before the first picture is drawn, and each
// file is written atomically.
package images

import (
	"math"
	"slices"
	"time"

	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// MaxPictures limits one command. It is 28 minutes at 60 pictures a second, and as many files as a folder holds well.
const MaxPictures = 100_000

// Request is what to draw, as a user gave it.
type Request struct {
	Output            string
	At, From, To      scene.Moment
	AtEnd             bool // in place of At
	Every             *int64
	AOV, Camera, Size string
	Workers           int
	Inputs            []string                    // files that no output may overwrite
	Warn              func(...*fault.Error) error // reports warnings; if it returns an error, nothing is drawn
}

// Summary is what was drawn.
type Summary struct {
	AOV      string          `json:"aov"`
	Width    int             `json:"width"`
	Height   int             `json:"height"`
	Authored bool            `json:"authored"`
	Ticks    []int64         `json:"ticks"`
	Camera   channels.Camera `json:"camera"` // of the first picture
	Files    []string        `json:"files"`
	Objects  []string        `json:"objects,omitempty"` // by row, for segmentation
	// Failure is what ended a scene's run before the last tick asked for.
	Failure *state.Failure `json:"-"`
	// Recorded is the failure that ended a trace's run. It does not make the rendering fail.
	Recorded *state.Failure `json:"recorded_failure,omitempty"`
}

// Job is a render job: a request that has passed every check that does not need its source.
type Job struct {
	Request
	aov    channels.AOV
	camera channels.Choice
	shot   render.Shot
	target target
	series bool // a range of ticks is drawn, not one picture
}

// New validates a request.
func New(req Request) (f *Job, err error) {
	f = &Job{Request: req}
	f.aov, err = channels.Named(req.AOV)
	if err != nil {
		return nil, err
	}
	f.shot.Width, f.shot.Height, err = channels.ParseSize(req.Size)
	if err != nil {
		return nil, err
	}
	f.camera, err = channels.Choose(req.Camera)
	if err != nil {
		return nil, err
	}
	f.target, err = targetOf(req.Output)
	if err != nil {
		return nil, err
	}
	ranged := req.From.IsSet() || req.To.IsSet() || req.Every != nil
	if ranged && f.singleTick() {
		return nil, fault.New(fault.Usage, "--at is one tick, and --from, --to and --every are a range").Hintf("give one or the other")
	}
	f.shot.Outputs = f.aov.Output
	f.series = !f.singleTick() && (ranged || f.target.numbered() || f.target.format == ".gif")
	return f, nil
}

func (f *Job) singleTick() bool { return f.At.IsSet() || f.AtEnd }

func (f *Job) ticks(source Source) (tickrange.Ticks, error) {
	if f.AtEnd {
		all, err := source.Ticks(tickrange.Range{Every: 1})
		all.First = all.Last
		return all, err
	}
	if !f.series {
		one, err := source.Ticks(tickrange.Range{From: f.At, To: f.At, Every: 1})
		one.Last = one.First
		return one, err
	}
	chosen := tickrange.Range{From: f.From, To: f.To, Every: 1}
	if f.Every != nil {
		chosen.Every = *f.Every
	} else if f.target.format == ".gif" {
		chosen.Every = int64(math.Ceil(source.Bundle().Rate.Hz() / gifRate))
	}
	ticks, err := source.Ticks(chosen)
	if err != nil {
		return ticks, err
	}
	const hint = "take fewer ticks with --from, --to or --every"
	if ticks.Len() > MaxPictures {
		return ticks, fault.New(fault.Limit, "%d pictures are past the limit of %d", ticks.Len(), MaxPictures).Hintf(hint)
	}
	if f.target.format == ".gif" && ticks.Len()*int64(f.shot.Width*f.shot.Height) > MaxGIFPixels {
		return ticks, fault.New(fault.Limit, "%d pictures of %s are past a GIF's limit of %d pixels", ticks.Len(), f.Size, MaxGIFPixels).Hintf(hint + ", or a smaller --size")
	}
	return ticks, nil
}

// Draw draws the ticks and writes the files.
func (f *Job) Draw(source Source) (*Summary, error) {
	ticks, err := f.ticks(source)
	if err != nil {
		return nil, err
	}
	renderer, err := render.New(source.Bundle(), render.Options{Workers: f.Workers})
	if err != nil {
		return nil, err
	}
	// The rows of a keyed table are never authored, so a scene that has one is shown at tick 0 instead.
	hasEntities := slices.ContainsFunc(source.Bundle().Members, func(m *scene.Member) bool { return appearance.EntityTables(m) != nil })
	s := &Summary{AOV: f.aov.Name, Width: f.shot.Width, Height: f.shot.Height, Ticks: []int64{}}
	s.Authored = !f.series && !f.singleTick() && !hasEntities
	if f.aov.Output == render.Segmentation {
		s.Objects = channels.Objects(source.Bundle())
	}
	d := &drawing{Job: f, summary: s, env: renderer.Env(0), framing: renderer.NewFraming(s.Width, s.Height)}
	warnings, err := source.Frames(ticks, "playing", d.survey)
	s.Failure, err = splitFailure(err, f.series && d.firstCamera != nil)
	if err != nil {
		return nil, err
	}
	if err := f.Warn(slices.Concat(warnings, f.gifSpeedWarnings(source, ticks))...); err != nil {
		return nil, err
	}
	out, err := f.open(s, source.Bundle().Rate)
	if err != nil {
		return nil, err
	}
	defer out.discard()
	if err := d.draw(source, ticks, out); err != nil {
		return nil, err
	}
	return s, out.close()
}

func (f *Job) gifSpeedWarnings(source Source, ticks tickrange.Ticks) []*fault.Error {
	least := source.Bundle().Rate.Ceil(minDelay * time.Second / 100)
	if f.target.format != ".gif" || ticks.Len() == 1 || ticks.Every >= least {
		return nil
	}
	return []*fault.Error{fault.New(fault.Usage, "a GIF shows at most %d pictures a second, so this one plays slower than the run", 100/minDelay).
		Hintf("--every %d keeps real time", least)}
}
