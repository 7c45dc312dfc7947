package mixer

import (
	"math"
	"math/bits"
	"sync"

	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/internal/systems/audio"
	"github.com/lsd/lsd/pkg/geom"
)

// The resampling filter is a sinc under a Nuttall window. It is flat up to 80% of the lower of the two
// Nyquist frequencies, and takes more than 80 dB off what is above that frequency.
const (
	zeroCrossings  = 36  // of the sinc, on each side
	cutoff         = 0.9 // as a share of the lower Nyquist frequency
	stepsPerPeriod = 512 // entries of the filter's table from one zero crossing to the next
)

const (
	blockFrames = 2048
	// cachedBlocks is 64 MB, and more than the voices of one moment need.
	cachedBlocks = 4 * audio.MaxVoices
)

// filter is the right half of the filter, with a 0 after its end.
var filter = sync.OnceValue(func() []float64 {
	table := make([]float64, zeroCrossings*stepsPerPeriod+2)
	table[0] = 1
	for i := 1; i < zeroCrossings*stepsPerPeriod; i++ {
		x := math.Pi * float64(i) / stepsPerPeriod
		a := x / zeroCrossings
		window := 0.355768 + float64(0.487396*geom.Cos(a)) + float64(0.144232*geom.Cos(2*a)) + float64(0.012604*geom.Cos(3*a))
		table[i] = geom.Sin(x) / x * window
	}
	return table
})

// signal is a clip at the output's rate: once with silence round it, or repeated without end.
type signal struct {
	clip *wav.Clip
	loop bool
}

// length returns the number of output frames after which the signal ends or, if it loops, repeats
// exactly. That takes several passes of a clip that lasts no whole number of output frames.
func (s signal) length() int64 {
	scaled, rate := int64(s.clip.Frames)*SampleRate, int64(s.clip.Rate)
	if !s.loop {
		return (scaled + rate - 1) / rate
	}
	return scaled / gcd(scaled, rate)
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// input returns count of the clip's own frames, from one that may lie before or after it.
func (s signal) input(first int64, count int) [][2]float64 {
	out, frames := make([][2]float64, count), int64(s.clip.Frames)
	for i := range out {
		frame := first + int64(i)
		if s.loop {
			frame = (frame%frames + frames) % frames
		}
		if frame >= 0 && frame < frames {
			out[i] = [2]float64{s.clip.Sample(int(frame), 0), s.clip.Sample(int(frame), s.clip.Channels-1)}
		}
	}
	return out
}

// output returns count output frames from a position.
func (s signal) output(position int64, count int) [][2]float32 {
	out, rate := make([][2]float32, count), int64(s.clip.Rate)
	if rate == SampleRate {
		for i, frame := range s.input(position, count) {
			out[i] = [2]float32{float32(frame[0]), float32(frame[1])}
		}
		return out
	}
	// Output frame i is at the input frame first + (remainder + i × rate) / SampleRate.
	hi, lo := bits.Mul64(uint64(position), uint64(rate))
	first, remainder := bits.Div64(hi, lo, SampleRate)
	offsetOf := func(i int) int64 { return int64(remainder) + int64(i)*rate }
	// When the rate goes down, the filter is widened, so that it removes what the output cannot hold.
	scale := cutoff * min(SampleRate/float64(rate), 1)
	reach := int(zeroCrossings / scale)
	weights := make([]float64, 2*reach)
	in := s.input(int64(first)-int64(reach)+1, int(offsetOf(count)/SampleRate)+len(weights))
	// Output frames that are a period apart fall alike between input frames, so they share their weights.
	period := int(SampleRate / gcd(SampleRate, rate))
	for phase := range min(period, count) {
		fillWeights(weights, float64(offsetOf(phase)%SampleRate)/SampleRate, scale)
		for i := phase; i < count; i += period {
			var left, right float64
			for k, frame := range in[offsetOf(i)/SampleRate:][:len(weights)] {
				left += float64(weights[k] * frame[0])
				right += float64(weights[k] * frame[1])
			}
			out[i] = [2]float32{float32(left * scale), float32(right * scale)}
		}
	}
	return out
}

// fillWeights samples the filter for a point that lies a fraction of the way between the two middle weights.
func fillWeights(weights []float64, fraction, scale float64) {
	table := filter()
	for k := range weights {
		x := float64(math.Abs(float64(k+1-len(weights)/2)-fraction) * scale * stepsPerPeriod)
		i := int(x)
		weights[k] = table[i] + float64((table[i+1]-table[i])*(x-float64(i)))
	}
}

// blockCache resamples signals a block at a time, and keeps the blocks, since most sounds play often.
type blockCache map[blockKey][][2]float32

type blockKey struct {
	signal
	first int64
}

// from returns a signal's frames from a position to the end of that block, or none once it has ended.
func (c blockCache) from(s signal, position int64) [][2]float32 {
	length := s.length()
	if s.loop {
		position %= length
	}
	if position < 0 || position >= length {
		return nil
	}
	key := blockKey{s, position - position%blockFrames}
	block, found := c[key]
	if !found {
		if len(c) == cachedBlocks {
			clear(c)
		}
		block = s.output(key.first, int(min(length-key.first, blockFrames)))
		c[key] = block
	}
	return block[position-key.first:]
}
