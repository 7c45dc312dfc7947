package mixer

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/internal/outputs/images"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/replay"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/systems"
)

// file returns a WAV file whose samples are a function of the time and the channel.
func file(rate, channels, frames int, of func(seconds float64, channel int) float64) string {
	b := wav.Header(rate, channels, int64(frames))
	for i := range frames * channels {
		b = wav.AppendSample(b, of(float64(i/channels)/float64(rate), i%channels))
	}
	return string(b)
}

func level(x float64) func(float64, int) float64 { return func(float64, int) float64 { return x } }

func sine(hertz float64) func(float64, int) float64 {
	return func(seconds float64, _ int) float64 { return geom.Sin(2*math.Pi*hertz*seconds) / 2 }
}

type mix struct {
	*wav.Clip
	Summary
	bytes []byte
}

const still = "{id: scene, objects: [{oid: a}]}"

// render mixes a scene that has the file s.wav.
func render(t *testing.T, manifest, sound string, req Request) (m mix) {
	t.Helper()
	options := replay.Options{Registry: systems.Builtin(), Workers: 1}
	plan := replay.Plan{Project: testscene.Build(t, options.Registry, manifest, "s.wav", sound).Project}
	load := func(o replay.Options) (*replay.Run, error) { return plan.Load(t.Context(), o) }
	source, err := images.OfScene(t.Context(), load, func(string) replay.Options { return options })
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	req.Output, req.Warn = filepath.Join(t.TempDir(), "out.wav"), func(...*fault.Error) error { return nil }
	m.Summary, err = Render(source, req)
	if err != nil {
		t.Fatal(err)
	}
	m.bytes, _ = os.ReadFile(req.Output)
	var problem *fault.Error
	m.Clip, problem = wav.Parse(m.bytes)
	if problem != nil || m.Rate != SampleRate || m.Channels != 2 || int64(m.Frames) != m.Samples || len(m.bytes) != 44+4*m.Frames {
		t.Fatalf("the file has %d bytes for %d samples: %v", len(m.bytes), m.Samples, problem)
	}
	return m
}

// expect compares the frames from first up to end with a function of the time and the channel.
func (m mix) expect(t *testing.T, first, end int, within float64, want func(seconds float64, channel int) float64) {
	t.Helper()
	for i := 2 * first; i < 2*end; i++ {
		if got, want := m.Sample(i/2, i%2), want(float64(i/2)/SampleRate, i%2); math.Abs(got-want) > within {
			t.Fatalf("frame %d of channel %d is %v, expected %v", i/2, i%2, got, want)
		}
	}
}

func TestASoundStartsAtTheSampleOfItsTickAndIsCopiedExactly(t *testing.T) {
	ramp := func(seconds float64, channel int) float64 {
		return (math.Round(seconds*SampleRate) + 1) / 32768 * float64(1-2*channel)
	}
	for clock, c := range map[string]struct{ start, length int }{
		"rate: 60": {4000, 80_000}, "rate: 7": {34_286, 685_714}, "rate: 144": {1667, 33_333}, "step: 15ms": {3600, 72_000},
	} {
		m := render(t, clock+"\nticks: 100\nmembers: ["+still+", {id: audio, sounds: [{name: s, file: s.wav, when: tick == 5}]}]", file(SampleRate, 2, 5000, ramp), Request{})
		if m.Frames != c.length || m.Sounds != 1 {
			t.Errorf("%s: %d frames of %d sounds, expected %d of 1", clock, m.Frames, m.Sounds, c.length)
		}
		m.expect(t, 0, c.start, 0, level(0))
		m.expect(t, c.start, c.start+5000, 0, func(s float64, channel int) float64 { return ramp(s-float64(c.start)/SampleRate, channel) })
		m.expect(t, c.start+5000, m.Frames, 0, level(0))
	}
}

func TestResamplingKeepsWhatIsAudibleAndRemovesAliases(t *testing.T) {
	const manifest = "ticks: 12\nmembers: [" + still + ", {id: audio, sounds: [{name: s, file: s.wav, when: true}]}]"
	for _, rate := range []int{8000, 11_025, 44_100, 47_999, 96_000, 192_000} {
		for _, share := range []float64{0.05, 0.8} {
			tone := sine(share * float64(min(rate, SampleRate)) / 2)
			m := render(t, manifest, file(rate, 1, rate/10, tone), Request{})
			m.expect(t, 300, 4500, 1e-4, tone)
			m.expect(t, 4800, m.Frames, 0, level(0))
		}
	}
	render(t, manifest, file(96_000, 1, 9600, sine(24_100)), Request{}).expect(t, 300, 4500, 0.5e-4, level(0))
}

// One period of 441 Hz is 108.84 samples of the output.
func TestALoopHasNoSeamAndKeepsItsPitch(t *testing.T) {
	m := render(t, "ticks: 130\nmembers: ["+still+", {id: audio, sounds: [{name: s, file: s.wav, when: tick < 120, loop: true}]}]", file(44_100, 1, 100, sine(441)), Request{})
	m.expect(t, 0, 96_000, 1e-4, sine(441))
	m.expect(t, 96_000, m.Frames, 0, level(0))
}

func TestALoudMixIsClippedAndDoesNotWrap(t *testing.T) {
	const manifest = "ticks: 1\nmembers: [{id: scene, objects: [{oid: a}, {oid: b}, {oid: c}]}, {id: audio, sounds: [{name: s, file: s.wav, object: '*', when: true}]}]"
	m := render(t, manifest, file(SampleRate, 2, 500, func(_ float64, channel int) float64 { return 0.5 - float64(channel) }), Request{})
	m.expect(t, 0, 500, 0, func(_ float64, channel int) float64 { return []float64{32767. / 32768, -1}[channel] })
	if m.Clipped != 500 {
		t.Errorf("%d samples are said to be clipped", m.Clipped)
	}
}

func TestAChangeOfGainGlidesOverItsTick(t *testing.T) {
	m := render(t, "ticks: 30\nmembers: ["+still+", {id: audio, sounds: [{name: s, file: s.wav, loop: true, gain: time}]}]", file(SampleRate, 1, 7, level(0.5)), Request{})
	m.expect(t, 0, m.Frames, 2e-5, func(seconds float64, _ int) float64 { return max(seconds-1./60, 0) / 2 })
}

const passing = `
rate: 70
ticks: 70
members:
  - {id: scene, objects: [{oid: a, position: [-3, 2, 0]}]}
  - {id: motion, motion: [{oid: a, velocity: [6, 0, 0]}]}
  - {id: cameras, cameras: [{name: main, position: [0, 0, 1], look_at: [0, 1, 0]}]}
  - {id: audio, sounds: [{name: s, file: s.wav, object: a, loop: true}, {name: t, file: s.wav, object: a, when: tick % 9 == 0, gain: random()}]}
`

func TestAPartHasTheBytesOfTheWhole(t *testing.T) {
	sound := file(22_050, 1, 5000, sine(700))
	whole, part := render(t, passing, sound, Request{}), render(t, passing, sound, Request{From: scene.Tick(20), To: scene.Tick(41)})
	if !bytes.Equal(part.bytes[44:], whole.bytes[44+4*13_714:44+4*28_114]) {
		t.Error("ticks 20 to 41 differ from the whole run's")
	}
}

func TestAFailedSceneIsMixedUpToItsFailure(t *testing.T) {
	m := render(t, passing+"  - {id: checks, checks: [{require: tick < 35}]}", file(8000, 1, 10, level(0.5)), Request{})
	if m.Frames != SampleRate/2 || m.Failure == nil {
		t.Errorf("%d frames, and the failure %v", m.Frames, m.Failure)
	}
}

// The other tests show that these samples are right. This one pins their bytes.
func TestTheBytesAreTheSameEverywhere(t *testing.T) {
	const want = "ea8b3f8c7dbab111"
	if got := fmt.Sprintf("%x", sha256.Sum256(render(t, passing, file(22_050, 1, 5000, sine(700)), Request{}).bytes))[:16]; got != want {
		t.Errorf("the hash is %s, expected %s", got, want)
	}
}
