// Package wav reads uncompressed mono and stereo WAV files, and writes the header of a 16-bit one.
//
// A [Clip] keeps the file's own bytes and converts a sample only when asked, so reading takes no memory.
package wav

import (
	"encoding/binary"
	"math"

	"github.com/lsd/lsd/pkg/fault"
)

// Limits of a file.
const (
	maxSampleRate = 1_000_000 // above any recorder's; the work of resampling grows with the rate
	maxMagnitude  = 1e6       // of a float sample, whose full scale is 1; keeps every sum of samples finite
)

// The format tags of the fmt chunk.
const (
	tagPCM        = 1
	tagFloat      = 3
	tagExtensible = 0xfffe
)

// unknownLength is the least of the sizes that programs give the data chunk when they write to a pipe.
const unknownLength = 0x7fff0000

const convertHint = "convert it, as in `ffmpeg -i OLD -ac 2 -ar 48000 new.wav`"

// Clip is the sound of a file. A frame is one sample of each channel.
type Clip struct {
	Rate     int // frames a second
	Channels int // 1 or 2
	Frames   int // at least 1

	width   int // the bytes of a sample
	isFloat bool
	data    []byte
}

// Parse reads a file. The clip refers to its bytes.
func Parse(file []byte) (*Clip, *fault.Error) {
	if len(file) < 12 || string(file[:4]) != "RIFF" || string(file[8:12]) != "WAVE" {
		return nil, refuse("expected a WAV file, found %s", describeOther(file))
	}
	format, data, err := findChunks(file)
	if err != nil {
		return nil, err
	}
	c := &Clip{data: data}
	if err := c.readFormat(format); err != nil {
		return nil, err
	}
	c.Frames = len(data) / (c.width * c.Channels)
	if c.Frames == 0 {
		return nil, fault.New(fault.Scene, "the file has no samples").Hintf("record or export it again")
	}
	for i := 0; c.isFloat && i < c.Frames*c.Channels; i++ {
		if x := c.Sample(i/c.Channels, i%c.Channels); !(math.Abs(x) <= maxMagnitude) {
			return nil, fault.New(fault.Scene, "expected samples from about -1 to 1, found %v in frame %d", x, i/c.Channels).Hintf("the file is damaged; export it again")
		}
	}
	return c, nil
}

func refuse(format string, args ...any) *fault.Error {
	return fault.New(fault.Scene, format, args...).Hintf(convertHint)
}

func cutShort(format string, args ...any) *fault.Error {
	return fault.New(fault.Scene, "the file is cut short: "+format, args...).Hintf("copy or export it again")
}

// findChunks returns the contents of the fmt chunk and of the data chunk. Many writers get the size
// of the whole file wrong, so only the sizes of the chunks are relied on.
func findChunks(file []byte) (format, data []byte, err *fault.Error) {
	riffEnd := 8 + int64(binary.LittleEndian.Uint32(file[4:]))
	for rest := file[12:]; len(rest) >= 8 && (format == nil || data == nil); {
		id, size, body := string(rest[:4]), int64(binary.LittleEndian.Uint32(rest[4:])), rest[8:]
		// A size of 0 is unknown too, if the header claims to be the whole file or gives that no size either.
		headerOnly := riffEnd <= int64(len(file)-len(body)) || riffEnd >= unknownLength
		if id == "data" && (size >= unknownLength || size == 0 && headerOnly) {
			size = int64(len(body))
		}
		if size > int64(len(body)) {
			return nil, nil, cutShort("its %q chunk has %d of %d bytes", id, len(body), size)
		}
		switch id {
		case "fmt ":
			format = body[:size]
		case "data":
			data = body[:size]
		}
		rest = body[min(size+size%2, int64(len(body))):] // a chunk of odd size is followed by a byte of padding
	}
	switch {
	case format == nil:
		return nil, nil, cutShort("it has no fmt chunk")
	case data == nil:
		return nil, nil, cutShort("it has no data chunk")
	}
	return format, data, nil
}

func (c *Clip) readFormat(chunk []byte) *fault.Error {
	const plainSize, extensibleSize, subformatAt = 16, 40, 24
	number := func(at int) int { return int(binary.LittleEndian.Uint16(chunk[at:])) }
	if len(chunk) < plainSize || number(0) == tagExtensible && len(chunk) < extensibleSize {
		return refuse("the fmt chunk has only %d bytes", len(chunk))
	}
	tag, rate, frameBytes, bits := number(0), binary.LittleEndian.Uint32(chunk[4:]), number(12), number(14)
	if tag == tagExtensible {
		tag = number(subformatAt)
	}
	c.Rate, c.Channels, c.isFloat = int(rate), number(2), tag == tagFloat
	c.width = (bits + 7) / 8 // samples of 12 or 20 bits fill the high end of whole bytes
	switch {
	case tag != tagPCM && tag != tagFloat:
		return refuse("expected PCM or float samples, found %s", describeTag(tag))
	case c.Channels != 1 && c.Channels != 2:
		return refuse("expected mono or stereo, found %d channels", c.Channels)
	case c.isFloat && bits != 32 && bits != 64:
		return refuse("expected float samples of 32 or 64 bits, found %d", bits)
	case !c.isFloat && (bits < 1 || bits > 32):
		return refuse("expected PCM samples of up to 32 bits, found %d", bits)
	case frameBytes != c.width*c.Channels:
		return refuse("expected a frame of %d bytes for samples of %d bits, found %d", c.width*c.Channels, bits, frameBytes)
	case rate < 1 || rate > maxSampleRate:
		return refuse("expected from 1 to %d samples a second, found %d", maxSampleRate, rate)
	}
	return nil
}

// Seconds returns how long the clip lasts.
func (c *Clip) Seconds() float64 { return float64(c.Frames) / float64(c.Rate) }

// Sample returns one sample, where full scale is from −1 to 1.
func (c *Clip) Sample(frame, channel int) float64 {
	b := c.data[(frame*c.Channels+channel)*c.width:][:c.width]
	switch {
	case c.isFloat && c.width == 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	case c.isFloat:
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	case c.width == 1: // only these are unsigned
		return float64(int(b[0])-128) / 128
	}
	var bits uint32
	for _, next := range b {
		bits = bits>>8 | uint32(next)<<24
	}
	return float64(int32(bits)) / (1 << 31)
}
