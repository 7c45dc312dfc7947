package mixer

import (
	"bufio"
	"errors"
	"io"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/internal/outputs/images"
	"github.com/lsd/lsd/internal/outputs/tickrange"
	"github.com/lsd/lsd/internal/systems/audio"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Request is what to mix, as a user gave it.
type Request struct {
	Output   string
	From, To scene.Moment
	Warn     func(...*fault.Error) error // reports warnings; if it returns an error, nothing is written
}

// Summary is what was mixed. The file lasts from the moment of tick First to that of tick Last.
type Summary struct {
	First   int64 `json:"first_tick"`
	Last    int64 `json:"last_tick"`
	Samples int64 `json:"samples"` // in each channel
	Sounds  int64 `json:"sounds"`  // how many voices are heard
	Clipped int64 `json:"clipped"` // how many samples were beyond full scale
	// Failure is what ended a scene's run before the last tick asked for.
	Failure *state.Failure `json:"-"`
}

// job holds the state for writing one file.
type job struct {
	Summary
	source   images.Source
	mixer    *mixer // nil until there is a frame
	warnings []*fault.Error
	crowded  bool
}

// Render writes the sound of a run as a WAV file, atomically.
func Render(source images.Source, req Request) (Summary, error) {
	ticks, err := source.Ticks(tickrange.Range{From: req.From, To: req.To, Every: 1})
	if err != nil {
		return Summary{}, err
	}
	j := &job{Summary: Summary{First: ticks.First, Last: ticks.Last}, source: source}
	if err := j.checkLength(); err != nil {
		return Summary{}, err
	}
	if _, isScene := source.(*images.SceneSource); isScene {
		if err := j.findEnd(ticks); err != nil {
			return Summary{}, err
		}
	}
	err = outfile.Write(req.Output, func(out io.Writer) error {
		if err := j.write(out); err != nil {
			return err
		}
		return req.Warn(j.warnings...)
	})
	return j.Summary, err
}

func (j *job) checkLength() error {
	if seconds := j.source.Bundle().Rate.Seconds(j.Last - j.First); seconds*SampleRate >= wav.MaxStereoFrames-1 {
		return fault.New(fault.Limit, "%.0f s of sound are past a WAV file's limit of %d s", seconds, wav.MaxStereoFrames/SampleRate).Hintf("take a part with --from and --to")
	}
	return nil
}

// findEnd plays a scene to learn whether it fails or closes early. The header needs the length, and the
// output may be a pipe, in which it cannot be corrected.
func (j *job) findEnd(ticks tickrange.Ticks) error {
	reached := false
	_, err := j.source.Frames(ticks, "playing", func(f *state.Frame) error {
		j.Last, reached = f.Tick, true
		return nil
	})
	j.Failure, _ = errors.AsType[*state.Failure](err)
	if reached && (j.Failure != nil || errors.Is(err, runtime.ErrEnded)) {
		return nil
	}
	return err
}

func (j *job) write(file io.Writer) error {
	rate := j.source.Bundle().Rate
	j.Samples = sampleOf(rate, j.Last) - sampleOf(rate, j.First)
	out := bufio.NewWriterSize(file, 1<<16)
	if _, err := out.Write(wav.Header(SampleRate, 2, j.Samples)); err != nil {
		return err
	}
	// The tick before the first, if there is one, gives the levels that the voices glide from.
	ticks := tickrange.Ticks{First: j.First, Last: j.Last, Every: 1}
	if all, err := j.source.Ticks(tickrange.Range{Every: 1}); err == nil && all.First < j.First {
		ticks.First--
	}
	frames := int64(0)
	warnings, err := j.source.Frames(ticks, "mixing", func(f *state.Frame) error {
		frames++
		return j.add(f, out)
	})
	if err != nil {
		return err
	}
	if frames < ticks.Len() { // the source warns of ticks that it cannot play
		return fault.New(fault.Trace, "sound needs every tick, but %s", warnings[0].Message).Hintf("%s", warnings[0].Hint)
	}
	j.warnings, j.Clipped = append(j.warnings, warnings...), j.mixer.clipped
	return out.Flush()
}

// add mixes the time from a frame to the next.
func (j *job) add(f *state.Frame, out io.Writer) error {
	if j.mixer == nil {
		bank, err := audio.BankOf(f.Bundle, f.Schema)
		if err != nil {
			return err
		}
		if bank == nil {
			j.warnings = append(j.warnings, fault.New(fault.Scene, "the scene has no sounds, so the file is silent").Hintf("add a member with sounds"))
		}
		j.mixer = &mixer{bank: bank, rate: f.Bundle.Rate, blocks: blockCache{}}
	}
	crowded := j.mixer.advance(f)
	if f.Tick < j.First || f.Tick == j.Last {
		return nil
	}
	if crowded && !j.crowded {
		j.warnings, j.crowded = append(j.warnings, audio.CrowdedWarning(f.Tick)), true
	}
	for _, v := range j.mixer.voices {
		if v.Age == 0 || f.Tick == j.First {
			j.Sounds++
		}
	}
	return j.mixer.write(out)
}
