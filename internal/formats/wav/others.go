package wav

import (
	"bytes"
	"fmt"
)

// describeOther names what a file is that is no WAV file, for an error message.
func describeOther(file []byte) string {
	for _, kind := range []struct{ start, name string }{
		{"ID3", "MP3"}, {"OggS", "Ogg"}, {"fLaC", "FLAC"}, {"FORM", "AIFF"}, {"RF64", "RF64"}, {"RIFX", "big-endian RIFX"},
		{"version https://git-lfs", "a Git LFS pointer, which `git lfs pull` replaces with the file"},
	} {
		if bytes.HasPrefix(file, []byte(kind.start)) {
			return kind.name
		}
	}
	switch {
	case len(file) == 0:
		return "an empty file"
	case len(file) > 1 && file[0] == 0xff && file[1]&0xe0 == 0xe0:
		return "MP3 or AAC"
	}
	return fmt.Sprintf("a file that starts with %q", file[:min(len(file), 12)])
}

// describeTag names a compressed format, for an error message.
func describeTag(tag int) string {
	switch tag {
	case 0x02, 0x11:
		return "ADPCM"
	case 0x06:
		return "A-law"
	case 0x07:
		return "µ-law"
	case 0x55:
		return "MP3"
	}
	return fmt.Sprintf("the format %#04x", tag)
}
