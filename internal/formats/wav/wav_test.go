package wav

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func chunk(id string, size uint32, body ...byte) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte(id), size), body...)
}

func whole(id string, body ...byte) []byte {
	return append(chunk(id, uint32(len(body)), body...), make([]byte, len(body)%2)...)
}

func riff(chunks ...[]byte) []byte {
	return whole("RIFF", append([]byte("WAVE"), slices.Concat(chunks...)...)...)
}

func pack(values ...any) (b []byte) {
	for _, v := range values {
		b, _ = binary.Append(b, binary.LittleEndian, v)
	}
	return b
}

func fields(tag, channels, bits uint16) []byte {
	frame := channels * ((bits + 7) / 8)
	return pack(tag, channels, uint32(8000), 8000*uint32(frame), frame, bits)
}

func mono(tag, bits uint16) []byte { return whole("fmt ", fields(tag, 1, bits)...) }

func extensible(tag, channels, bits uint16) []byte {
	return whole("fmt ", slices.Concat(fields(tagExtensible, channels, bits), pack(uint16(22), bits, uint32(3), tag), make([]byte, 14))...)
}

// Each file holds the samples −1, 0.5 and 0.
func TestEveryFormGivesTheSameSamples(t *testing.T) {
	pcm16 := pack([]int16{-32768, 16384, 0})
	unsized := func(riffSize, dataSize uint32) []byte {
		return slices.Concat(chunk("RIFF", riffSize), []byte("WAVE"), mono(1, 16), chunk("data", dataSize, pcm16...))
	}
	for name, file := range map[string][]byte{
		"8 bits, odd size":     riff(mono(1, 8), whole("data", 0, 192, 128), whole("LIST", 1, 2, 3)),
		"16 bits":              riff(mono(1, 16), whole("data", pcm16...)),
		"12 bits in 16":        riff(mono(1, 12), whole("data", pcm16...)),
		"24 bits":              riff(mono(1, 24), whole("data", 0, 0, 0x80, 0, 0, 0x40, 0, 0, 0)),
		"32 bits, extensible":  riff(extensible(1, 1, 32), whole("data", pack([]int32{math.MinInt32, 1 << 30, 0})...)),
		"float 32, extensible": riff(extensible(3, 1, 32), whole("fact", 3, 0, 0, 0), whole("data", pack([]float32{-1, 0.5, 0})...)),
		"float 64":             riff(mono(3, 64), whole("data", pack([]float64{-1, 0.5, 0})...)),
		"an odd chunk first":   riff(whole("JUNK", 1, 2, 3), mono(1, 16), whole("bext", 7), whole("data", pcm16...)),
		"data before fmt":      riff(whole("data", pcm16...), mono(1, 16)),
		"a tag after the end":  append(riff(mono(1, 16), whole("data", pcm16...)), "ID3 and more bytes"...),
		"piped, all ones":      unsized(math.MaxUint32, math.MaxUint32),
		"piped, nearly 2 GiB":  unsized(0x7ffff024, 0x7ffff000),
		"piped, zeros":         unsized(0, 0),
		"piped, header alone":  unsized(36, 0),
		"our own":              AppendSample(AppendSample(AppendSample(Header(8000, 1, 3), -7), 0.5), 0),
	} {
		c, err := Parse(file)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if c.Rate != 8000 || c.Frames != 3 || c.Sample(0, 0) != -1 || c.Sample(1, 0) != 0.5 || c.Sample(2, 0) != 0 {
			t.Errorf("%s: read as %+v", name, c)
		}
	}
}

func TestOtherFilesAreRefusedWithAHint(t *testing.T) {
	data := whole("data", make([]byte, 24)...)
	for want, file := range map[string][]byte{
		"an empty file":            nil,
		"found MP3":                []byte("ID3\x04\x00\x00\x00\x00\x00\x00\x00\x00"),
		"found ADPCM":              riff(mono(0x11, 4), data),
		"found A-law":              riff(extensible(6, 1, 8), data),
		"found 6 channels":         riff(extensible(1, 6, 16), data),
		"32 or 64 bits, found 16":  riff(mono(3, 16), data),
		"up to 32 bits, found 64":  riff(mono(1, 64), data),
		"has 10 of 24 bytes":       riff(mono(1, 16), data)[:54],
		"no data chunk":            riff(mono(1, 16)),
		"no samples":               riff(mono(1, 16), whole("data"), whole("LIST", make([]byte, 20)...)),
		"found NaN in frame 1":     riff(mono(3, 64), whole("data", pack([]float64{0, math.NaN()})...)),
		"a second, found 2000000":  append(Header(2_000_000, 1, 1), 0, 0),
		"fmt chunk has only 2 byt": riff(whole("fmt ", 1, 0), data),
	} {
		if _, err := Parse(file); err == nil || !strings.Contains(err.Message, want) || err.Hint == "" {
			t.Errorf("expected %q and a hint, found %v", want, err)
		}
	}
}

func TestNoDamageMakesItPanic(t *testing.T) {
	file := riff(extensible(1, 2, 24), whole("JUNK", 1), whole("data", make([]byte, 18)...))
	for at := range file {
		if _, err := Parse(file[:at]); err == nil {
			t.Errorf("the first %d of %d bytes are accepted", at, len(file))
		}
		for value := range 256 {
			damaged := bytes.Clone(file)
			damaged[at] = byte(value)
			if c, err := Parse(damaged); err == nil {
				c.Sample(c.Frames-1, c.Channels-1)
			}
		}
	}
}

// Each tool makes 50 ms of a sine of 440 Hz on the left and of 1000 Hz on the right, in a file and in a pipe.
func TestFilesOfOtherTools(t *testing.T) {
	commands := map[string]float64{} // with the error that each may have
	for encoding, within := range map[string]float64{"unsigned -b 8": 1e-2, "signed -b 16": 1e-4, "signed -b 24": 1e-6, "signed -b 32": 1e-6, "float -b 32": 1e-6, "float -b 64": 1e-6} {
		commands["sox -D -r 22050 -c 2 -n -e "+encoding+" -t wav OUT synth 0.05 sine 440 sine 1000 vol 0.5"] = within
	}
	for codec, within := range map[string]float64{"u8": 1e-2, "s24le": 1e-6, "f64le": 1e-9} {
		commands["ffmpeg -v error -f lavfi -i aevalsrc=sin(880*PI*t)/2|sin(2000*PI*t)/2:s=22050:d=0.05 -c pcm_"+codec+" -f wav OUT"] = within
	}
	for command, within := range commands {
		for _, piped := range []bool{false, true} {
			t.Run(command, func(t *testing.T) {
				c, err := Parse(output(t, command, piped))
				if err != nil || c.Rate != 22050 || c.Frames < 1102 || c.Frames > 1103 {
					t.Fatalf("read as %+v: %v", c, err)
				}
				for i := range 2 * c.Frames {
					want := math.Sin(2*math.Pi*[]float64{440, 1000}[i%2]*float64(i/2)/22050) / 2
					if got := c.Sample(i/2, i%2); math.Abs(got-want) > within {
						t.Fatalf("sample %d is %v, expected %v", i, got, want)
					}
				}
			})
		}
	}
}

func output(t *testing.T, command string, piped bool) []byte {
	words, path := strings.Fields(command), filepath.Join(t.TempDir(), "out.wav")
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skipf("%s is not installed", words[0])
	}
	if piped {
		path = "-"
	}
	words[slices.Index(words, "OUT")] = path
	file, err := exec.CommandContext(t.Context(), words[0], words[1:]...).Output()
	if err == nil && !piped {
		file, err = os.ReadFile(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}
