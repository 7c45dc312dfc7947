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
	divisor := scaled
	for rest := rate; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return scaled / divisor
}

// at returns one output frame.
func (s signal) at(position int64) [2]float32 {
	clip, right := s.clip, s.clip.Channels-1
	if clip.Rate == SampleRate {
		return [2]float32{float32(clip.Sample(int(position), 0)), float32(clip.Sample(int(position), right))}
	}
	hi, lo := bits.Mul64(uint64(position), uint64(clip.Rate))
	whole, remainder := bits.Div64(hi, lo, SampleRate)
	fraction := float64(remainder) / SampleRate
	// When the rate goes down, the filter is widened, so that it removes what the output cannot hold.
	scale := cutoff * min(SampleRate/float64(clip.Rate), 1)
	reach, frames, table := int64(zeroCrossings/scale), int64(clip.Frames), filter()
	var sum [2]float64
	for k := -reach + 1; k <= reach; k++ {
		frame := int64(whole) + k
		if s.loop {
			frame = (frame%frames + frames) % frames
		} else if frame < 0 || frame >= frames {
			continue
		}
		x := float64(math.Abs(float64(k)-fraction) * scale * stepsPerPeriod)
		i := int(x)
		weight := table[i] + float64((table[i+1]-table[i])*(x-float64(i)))
		for channel := range clip.Channels {
			sum[channel] += float64(weight * clip.Sample(int(frame), channel))
		}
	}
	return [2]float32{float32(sum[0] * scale), float32(sum[right] * scale)}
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
		block = make([][2]float32, min(length-key.first, blockFrames))
		for i := range block {
			block[i] = s.at(key.first + int64(i))
		}
		c[key] = block
	}
	return block[position-key.first:]
}
