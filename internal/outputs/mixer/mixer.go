// Package mixer turns the voices of a run into a WAV file.
//
// It mixes one tick at a time, so its memory does not grow with the run. It keeps the rules of
// arithmetic that a scene keeps, so the bytes are the same on every machine. And a sample depends only
// on its own tick and the one before, so a part of a run has the bytes that it has in the whole.
package mixer

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/internal/systems/audio"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// SampleRate is that of the output, in frames a second.
const SampleRate = 48_000

// sampleOf returns the sample that is nearest to a tick.
func sampleOf(rate scene.Rate, tick int64) int64 {
	return int64(math.Round(rate.Seconds(tick) * SampleRate))
}

// mixer holds the voices of the latest frame, and mixes the time from that frame to the next.
type mixer struct {
	bank          audio.Bank
	rate          scene.Rate
	tick          int64
	voices, older []audio.Voice // at tick, and at the tick before
	blocks        blockCache
	clipped       int64 // how many frames were beyond full scale

	sum   [blockFrames][2]float64
	bytes []byte
}

// advance takes the voices of the next frame, and reports whether some were left out.
func (m *mixer) advance(f *state.Frame) (crowded bool) {
	m.older, m.voices = m.voices, m.older
	m.tick = f.Tick
	m.voices, crowded = m.bank.Voices(m.voices[:0], f)
	return crowded
}

// write writes the samples from the current tick up to the next.
func (m *mixer) write(out io.Writer) error {
	first := sampleOf(m.rate, m.tick)
	length := sampleOf(m.rate, m.tick+1) - first
	for done := int64(0); done < length; done += blockFrames {
		sum := m.sum[:min(length-done, blockFrames)]
		clear(sum)
		for _, v := range m.voices {
			// The levels glide from those of the tick before, because a jump in each tick would buzz.
			from := m.levelsBefore(v)
			g := glide{from: from, done: done}
			for ear := range from {
				g.step[ear] = (v.Levels[ear] - from[ear]) / float64(length)
			}
			m.addVoice(sum, m.bank[v.Sound], first+done-sampleOf(m.rate, m.tick-v.Age), g)
		}
		m.bytes = m.bytes[:0]
		for _, frame := range sum {
			m.bytes = wav.AppendSample(wav.AppendSample(m.bytes, frame[0]), frame[1])
			if max(math.Abs(frame[0]), math.Abs(frame[1])) > 1 {
				m.clipped++
			}
		}
		if _, err := out.Write(m.bytes); err != nil {
			return err
		}
	}
	return nil
}

// levelsBefore returns a voice's levels at the tick before, or its present ones if it did not sound then.
func (m *mixer) levelsBefore(v audio.Voice) [2]float64 {
	i, found := slices.BinarySearchFunc(m.older, v.ID, func(old audio.Voice, id int64) int { return cmp.Compare(old.ID, id) })
	if found && v.Continues(m.older[i], 1) {
		return m.older[i].Levels
	}
	return v.Levels
}

// glide is a voice's levels during one tick: from, plus step for each sample that is done.
type glide struct {
	from, step [2]float64
	done       int64
}

// addVoice adds a sound to sum, from the given number of output samples after its start.
func (m *mixer) addVoice(sum [][2]float64, sound *audio.Sound, position int64, g glide) {
	for len(sum) > 0 {
		frames := m.blocks.from(signal{sound.Clip, sound.Loop}, position)
		n := min(len(frames), len(sum))
		if n == 0 {
			return
		}
		for i, frame := range frames[:n] {
			done := float64(g.done + int64(i))
			sum[i][0] += float64(float64(frame[0]) * (g.from[0] + float64(g.step[0]*done)))
			sum[i][1] += float64(float64(frame[1]) * (g.from[1] + float64(g.step[1]*done)))
		}
		sum, position = sum[n:], position+int64(n)
		g.done += int64(n)
	}
}
