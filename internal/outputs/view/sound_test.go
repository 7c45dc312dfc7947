package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/internal/testing/browser"
	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/systems"
)

// rampFile returns a mono file at 48 kHz whose sample i is i/32768, wrapping at 16384.
func rampFile(frames int) string {
	file := wav.Header(48_000, 1, int64(frames))
	for i := range frames {
		file = wav.AppendSample(file, float64(i%16384)/32768)
	}
	return string(file)
}

// In belfry the bell is 2 m from the camera and 30° to its right, so its levels are 1/4 and 1/2.
const belfry = `
ticks: 60
members:
  - {id: scene, objects: [{oid: bell, position: [1, 1.7320508075688772, 0]}]}
  - {id: cameras, cameras: [{name: main, position: [0, 0, 0], look_at: [0, 1, 0]}]}
  - id: audio
    sounds:
      - {name: ring, file: short.wav, object: bell, when: tick == 6}
      - {name: hum, file: long.wav, when: tick >= 30 and tick < 45, loop: true, gain: 0.5}
`

func recordBelfry(t *testing.T, longFrames int) Trace {
	return record(t, systems.Builtin(), "belfry", belfry, "short.wav", rampFile(2400), "long.wav", rampFile(longFrames))
}

func TestSoundCuesStartAndStopVoices(t *testing.T) {
	w := writeBuiltin(t, 0, recordBelfry(t, 5000))
	expect(t, "cues", w.Runs[0].Sound.Cues, []cue{{6, 0, 0, 0, 0.25, 0.5}, {30, 1, 1, 0, 0.5, 0.5}, {45, 1, noSound}})
}

func TestSoundCuesFollowSkipsAndRewinds(t *testing.T) {
	captures := testscene.Build(t, systems.Builtin(), belfry, "short.wav", rampFile(2400), "long.wav", rampFile(5000)).Load(t, 1).Captures(60)
	track, err := newSoundTrack(captures[0], DefaultSize)
	must(t, err)
	expect(t, "in the middle of the loop", track.cuesOf(captures[35]), []cue{{35, 1, 1, 5, 0.5, 0.5}})
	expect(t, "later in it", track.cuesOf(captures[40]), nil)
	expect(t, "back in the ring", track.cuesOf(captures[7]), []cue{{7, everyVoice, noSound}, {7, 0, 0, 1, 0.25, 0.5}})
}

func TestSoundThatDoesNotFitIsLeftOutAndNamed(t *testing.T) {
	w := writeBuiltin(t, 2*MinSize, recordBelfry(t, 200_000))
	w.expectWarning(t, `1 of 2 sounds are left out, such as "hum"`)
	expect(t, "cues", w.Runs[0].Sound.Cues, []cue{{6, 0, 0, 0, 0.25, 0.5}})

	busy := strings.NewReplacer("ticks: 60", "ticks: 20000", "tick == 6", "tick % 2 == 0").Replace(belfry)
	w = writeBuiltin(t, 2*MinSize, record(t, systems.Builtin(), "busy", busy, "short.wav", rampFile(10), "long.wav", rampFile(10)))
	cues := w.Runs[0].Sound.Cues
	w.expectWarning(t, fmt.Sprintf("the sound is left out from tick %v on", cues[len(cues)-1][0]))
}

func soundInThePage(t *testing.T, b browser.Tab) {
	b = open(t, b, writeBuiltin(t, 0, recordBelfry(t, 5000)), "")
	stopClock(b)
	theKeyTurnsTheSoundOn(b)
	thePageMakesTheSamples(b, 0)
	thePageMakesTheSamples(b, 7)
	thePageMakesTheSamples(b, 40)

	defer b.Resize(900, 560)
	b.Press(browser.End)
	for _, width := range []int{390, 320} {
		b.Resize(width, 720)
		b.Keep(fmt.Sprint("sound-", width))
		expectUncut(b, "#clock, #time, #sound")
	}
}

func theKeyTurnsTheSoundOn(b browser.Tab) {
	browser.Eval[bool](b, `{
		const { paint } = Sound.prototype, { start } = AudioBufferSourceNode.prototype;
		window.started = [];
		Sound.prototype.paint = function () { window.sound = this; paint.call(this) };
		AudioBufferSourceNode.prototype.start = function (...args) { started.push(this.buffer.length); start.apply(this, args) };
	}`)
	playToTheEnd := func() []int {
		b.Press(browser.Home + " ")
		for _, milliseconds := range []int{600, 500} { // the second voice ends within the second step
			passTime(b, milliseconds)
		}
		b.ExpectText("#tick", "60")
		return browser.Eval[[]int](b, "started.splice(0)")
	}
	expect(b.T, "voices before a gesture", playToTheEnd(), []int{})
	expect(b.T, "a context before a gesture", browser.Eval[bool](b, "Boolean(speaker.context)"), false)
	b.Press("m")
	b.ExpectText(`#sound[aria-pressed="true"]`, "Sound")
	if b.Kind == browser.Firefox { // it starts no context on a machine without a sound device
		browser.Eval[bool](b, `void Object.defineProperty(speaker.context, "state", { value: "running" })`)
	}
	b.WaitFor(`speaker.context.state === "running"`)
	b.Press(browser.Home + strings.Repeat(browser.ArrowRight, 7))
	expect(b.T, "voices while stepping", browser.Eval[[]int](b, "started"), []int{})
	expect(b.T, "the frames of each voice", playToTheEnd(), []int{2400, 5000})
	expect(b.T, "still playing at the end", browser.Eval[bool](b, "Boolean(sound.playback)"), false)
	b.Press("+++")
	expect(b.T, "voices at 10×", playToTheEnd(), []int{})
	b.Press("---m")
	expect(b.T, "voices once it is off", playToTheEnd(), []int{})
}

// thePageMakesTheSamples plays from a tick into an offline context, and compares the result with the closed form.
func thePageMakesTheSamples(b browser.Tab, from int) {
	const delay, every = 2400, 97
	got := browser.Eval[[][]float64](b, `{
		const context = new OfflineAudioContext(2, 48000, 48000), { solid } = sound.session, { cues } = solid.data.sound;
		const playback = new SoundPlayback(context, { solid, speed: 1, rate: 60, playhead: %d }, solid.data.sound, (clip) => decodeClip(context, clip));
		for (const cue of cues.slice(firstCueAfter(cues, playback.heard))) playback.play(cue);
		return context.startRendering().then((out) => [0, 1].map((side) => [...out.getChannelData(side)].filter((_, i) => i %% %d === 0)));
	}`, from, every)
	for side, ring := range []float64{0.25, 0.5} {
		for k, x := range got[side] {
			want := 0.0
			switch at := k*every - delay + 800*from; {
			case k*every < delay:
			case at >= 6*800 && at < 6*800+2400:
				want = ring * float64(at-6*800) / 32768
			case at >= 30*800 && at < 45*800:
				want = 0.5 * float64((at-30*800)%5000) / 32768
			}
			if math.Abs(x-want) > 1e-4 {
				b.T.Fatalf("from tick %d, sample %d of channel %d is %v, expected %v", from, k*every, side, x, want)
			}
		}
	}
	if slices.Max(got[1]) == 0 {
		b.T.Errorf("from tick %d there is only silence", from)
	}
}
