package wav

import (
	"encoding/binary"
	"math"
)

// MaxStereoFrames is the most frames of 16-bit stereo whose size a header can hold: 6 hours at 48 kHz.
const MaxStereoFrames = 1<<30 - 10

// Header returns the start of a file of 16-bit PCM. The frames follow it, as [AppendSample] writes them.
func Header(rate, channels int, frames int64) []byte {
	le, frameBytes := binary.LittleEndian, 2*channels
	size := uint32(frames * int64(frameBytes))
	b := le.AppendUint32([]byte("RIFF"), 36+size)
	b = le.AppendUint32(append(b, "WAVEfmt "...), 16)
	b = le.AppendUint16(b, tagPCM)
	b = le.AppendUint16(b, uint16(channels))
	b = le.AppendUint32(b, uint32(rate))
	b = le.AppendUint32(b, uint32(rate*frameBytes))
	b = le.AppendUint16(b, uint16(frameBytes))
	b = le.AppendUint16(b, 16)
	return le.AppendUint32(append(b, "data"...), size)
}

// AppendSample appends a sample as 16 bits. One beyond full scale is clipped.
func AppendSample(b []byte, x float64) []byte {
	level := min(max(math.Round(x*32768), math.MinInt16), math.MaxInt16)
	return binary.LittleEndian.AppendUint16(b, uint16(int16(level)))
}
