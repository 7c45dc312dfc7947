package view

import (
	"cmp"
	"encoding/base64"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/internal/systems/audio"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

const (
	// The sound of all runs may take 1/soundBudgetDivisor of a page's data.
	soundBudgetDivisor = 2
	// bytesPerCue and bytesPerSound are upper estimates of what each takes in a page, apart from samples.
	bytesPerCue   = 40
	bytesPerSound = 24
	// audibleChange is the share by which a voice's level must change to get a new cue. It is a quarter of a decibel.
	audibleChange = 0.03
)

// soundData is the sound of a run. page/sound.js documents each key.
type soundData struct {
	Clips  []clipData   `json:"clips"`
	Sounds []soundEntry `json:"sounds"`
	Cues   []cue        `json:"cues"`
}

type clipData struct {
	Rate     int    `json:"rate"`
	Channels int    `json:"channels"`
	Samples  []byte `json:"samples"`
}

type soundEntry struct {
	Clip int  `json:"clip"`
	Loop bool `json:"loop"`
}

// cue starts, changes or stops a voice. It holds the tick, the voice's ID, its sound, its age in
// ticks, and its left and right levels.
type cue [6]float64

// The special values of a cue.
const (
	everyVoice = -1 // as the ID
	noSound    = -1 // as the sound, to stop the voice
)

// noClip is the clip of a sound that was left out.
const noClip = -1

func stopCue(tick, id int64) cue { return cue{float64(tick), float64(id), noSound} }

// soundTrack turns the frames of a run into cues. It is nil for a run with no sounds, and its methods accept that.
type soundTrack struct {
	soundData
	bank      audio.Bank
	remaining int64 // the bytes that are left for cues

	tick  int64         // of the latest frame
	heard []audio.Voice // that frame's voices, each with the levels of its latest cue

	leftOut   []string // the sounds whose clips do not fit
	cutAt     int64    // the tick from which the cues do not fit, or −1
	crowdedAt int64    // the first tick with too many voices, or −1
}

// newSoundTrack returns the track of the run that a frame belongs to, which may take budget bytes of a
// page. If the clips do not all fit, it leaves out the longest.
func newSoundTrack(f *state.Frame, budget int64) (*soundTrack, error) {
	bank, err := audio.BankOf(f.Bundle, f.Schema)
	if bank == nil {
		return nil, err
	}
	t := &soundTrack{soundData: soundData{Clips: []clipData{}, Cues: []cue{}}, bank: bank, tick: -1, cutAt: -1, crowdedAt: -1}
	t.remaining = budget - bytesPerSound*int64(len(bank))
	size := func(s *audio.Sound) int64 {
		return int64(base64.StdEncoding.EncodedLen(2*s.Clip.Frames*s.Clip.Channels)) + bytesPerCue
	}
	indexOf := map[*wav.Clip]int{}
	for _, s := range slices.SortedStableFunc(slices.Values(bank), func(a, b *audio.Sound) int { return cmp.Compare(size(a), size(b)) }) {
		if _, found := indexOf[s.Clip]; !found && size(s) <= t.remaining-budget/8 { // an eighth is kept for cues
			indexOf[s.Clip] = len(t.Clips)
			t.Clips = append(t.Clips, encodeClip(s.Clip))
			t.remaining -= size(s)
		}
	}
	for _, s := range bank {
		clip, found := indexOf[s.Clip]
		if !found {
			clip, t.leftOut = noClip, append(t.leftOut, s.Name)
		}
		t.Sounds = append(t.Sounds, soundEntry{clip, s.Loop})
	}
	return t, nil
}

// encodeClip converts a clip to 16 bits, because browsers do not decode every WAV file that lsd reads.
func encodeClip(c *wav.Clip) clipData {
	samples := make([]byte, 0, 2*c.Frames*c.Channels)
	for frame := range c.Frames {
		for channel := range c.Channels {
			samples = wav.AppendSample(samples, c.Sample(frame, channel))
		}
	}
	return clipData{c.Rate, c.Channels, samples}
}

// data returns the clips, and the cues that add has kept.
func (t *soundTrack) data() *soundData {
	if t == nil {
		return nil
	}
	return &t.soundData
}

// add keeps a frame's cues, for as long as they fit.
func (t *soundTrack) add(f *state.Frame) {
	if t == nil || t.cutAt >= 0 {
		return
	}
	cues := t.cuesOf(f)
	t.remaining -= bytesPerCue * int64(len(cues))
	if t.remaining < 0 {
		t.cutAt, cues = f.Tick, []cue{stopCue(f.Tick, everyVoice)}
	}
	t.Cues = append(t.Cues, cues...)
}

// cuesOf returns what has changed since the frame that it was last given, which may be of any tick.
func (t *soundTrack) cuesOf(f *state.Frame) (cues []cue) {
	if t == nil {
		return nil
	}
	elapsed, before := f.Tick-t.tick, t.heard
	if elapsed <= 0 {
		cues, before = append(cues, stopCue(f.Tick, everyVoice)), nil
	}
	now, crowded := t.bank.Voices(nil, f)
	if crowded && t.crowdedAt < 0 {
		t.crowdedAt = f.Tick
	}
	now = slices.DeleteFunc(now, func(v audio.Voice) bool { return t.Sounds[v.Sound].Clip == noClip })
	kept := make([]bool, len(now))
	for _, old := range before {
		i, found := slices.BinarySearchFunc(now, old.ID, func(v audio.Voice, id int64) int { return cmp.Compare(v.ID, id) })
		continues := found && now[i].Continues(old, elapsed)
		sound := t.bank[old.Sound]
		finished := !sound.Loop && f.Bundle.Rate.Seconds(old.Age+elapsed) >= sound.Clip.Seconds()
		switch {
		case continues && soundAlike(old, now[i]):
			now[i].Levels, kept[i] = old.Levels, true
		case !continues && !finished:
			cues = append(cues, stopCue(f.Tick, old.ID))
		}
	}
	round := func(level float64) float64 { return math.Round(level*1e4) / 1e4 }
	for i, v := range now {
		if !kept[i] {
			cues = append(cues, cue{float64(f.Tick), float64(v.ID), float64(v.Sound), float64(v.Age), round(v.Levels[0]), round(v.Levels[1])})
		}
	}
	t.tick, t.heard = f.Tick, now
	return cues
}

func soundAlike(a, b audio.Voice) bool {
	return max(math.Abs(a.Levels[0]-b.Levels[0]), math.Abs(a.Levels[1]-b.Levels[1])) <= audibleChange*a.Gain()
}

// warnings says what the page cannot play.
func (t *soundTrack) warnings() (warnings []*fault.Error) {
	if t == nil {
		return nil
	}
	const hint = "raise --max-size, or write all the sound with `lsd render -o FILE.wav`"
	if n := len(t.leftOut); n > 0 {
		warnings = append(warnings, fault.New(fault.Limit, "to fit the page, %d of %d sounds are left out, such as %q", n, len(t.bank), t.leftOut[0]).Hintf(hint))
	}
	if t.cutAt >= 0 {
		warnings = append(warnings, fault.New(fault.Limit, "to fit the page, the sound is left out from tick %d on", t.cutAt).Hintf("narrow it with --from and --to, "+hint))
	}
	if t.crowdedAt >= 0 {
		warnings = append(warnings, audio.CrowdedWarning(t.crowdedAt))
	}
	return warnings
}

// addSound adds a frame to a playback's sound.
func (j *job) addSound(pb *playback, f *state.Frame) (err error) {
	if f == nil {
		return nil
	}
	if pb.sound == nil {
		pb.sound, err = newSoundTrack(f, (j.Size-j.shell.size(0))/soundBudgetDivisor/int64(len(j.sides)))
	}
	pb.sound.add(f)
	return err
}
