package scene

import (
	"path"
	"strings"

	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/pkg/fault"
)

// maxSoundBytes limits the WAV files of a scene, all of which each of its traces carries. It is 23
// minutes of 16-bit stereo at 48 kHz.
const maxSoundBytes = 1 << 28

// soundFiles records the WAV files that a build has read.
type soundFiles struct {
	names map[string]string // the embedded name of each path; "" if the file has a fault
	bytes int
}

// embedSounds embeds the files that the columns tagged wav name, and replaces each name with the embedded one.
func (b *builder) embedSounds(t *tableBuilder) {
	for i, c := range t.schema {
		if !c.hasOption("wav") {
			continue
		}
		for _, row := range t.rows {
			if !t.has(i, row) {
				continue
			}
			cell := &t.columns[i].Texts[row]
			file := resolvePath(b.manifest.file, strings.TrimSpace(*cell))
			name, known := b.sounds.names[file]
			if !known {
				var problem *fault.Error
				name, problem = b.embedSound(file)
				if problem != nil {
					problem.Message = c.Name + ": " + problem.Message
					t.fail(int(row), problem)
				}
				b.sounds.names[file] = name
			}
			*cell = name
		}
	}
}

// embedSound checks and embeds one file, and returns its embedded name.
func (b *builder) embedSound(file string) (string, *fault.Error) {
	data, fits, err := readAtMost(b.fs, file, maxSoundBytes-b.sounds.bytes)
	switch {
	case err != nil:
		return "", fault.New(fault.IO, "%s: %s", file, fault.From(fault.File("read", file, err), fault.IO).Message).Hintf("paths are relative to %s", b.manifest.file)
	case !fits:
		return "", exceeded("bytes in a scene's WAV files, with "+file, maxSoundBytes).Hintf("shorten it and loop it, or convert it to mono or a lower rate")
	}
	b.project.Reads = append(b.project.Reads, file)
	b.sounds.bytes += len(data)
	if _, problem := wav.Parse(data); problem != nil {
		problem.Message = file + ": " + problem.Message
		return "", problem
	}
	return b.storeFile("sounds", path.Base(file), data), nil
}
