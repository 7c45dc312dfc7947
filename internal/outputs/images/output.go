package images

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lsd/lsd/internal/base/outfile"
	"github.com/lsd/lsd/internal/pictures/channels"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/render"
	"github.com/lsd/lsd/pkg/scene"
)

// target is an output path, split around the position where a tick number goes.
type target struct {
	format             string
	before, verb, rest string // verb is a Printf verb such as %04d, or "" if the path has none
}

func targetOf(path string) (target, error) {
	if outfile.NamesFolder(path) {
		return target{".png", path, "%06d", ".png"}, nil
	}
	ext := filepath.Ext(outfile.FormatName(path, ".png"))
	t := target{format: strings.ToLower(ext), before: strings.TrimSuffix(path, ext), rest: ext}
	if t.format != ".png" && t.format != ".gif" && t.format != ".npy" {
		return t, fault.New(fault.Usage, "the extension names no format").At(path).Hintf("end it in .png, .gif or .npy, in .wav for the sound, or in / for a folder of PNGs, which ffmpeg can turn into a video")
	}
	if at := regexp.MustCompile(`%(0[1-9])?d[^/\\]*$`).FindStringIndex(path); at != nil && t.format != ".gif" {
		end := at[0] + strings.IndexByte(path[at[0]:], 'd') + 1
		t.before, t.verb, t.rest = path[:at[0]], path[at[0]:end], path[end:]
	}
	return t, nil
}

func (t target) numbered() bool { return t.verb != "" }

func (t target) path(tick int64) string {
	if !t.numbered() {
		return t.before + fmt.Sprintf("_%06d", tick) + t.rest
	}
	return t.before + fmt.Sprintf(t.verb, tick) + t.rest
}

// output writes pictures in order. discard does nothing after a successful close.
type output interface {
	add(*render.Picture) error
	close() error
	discard()
}

// open lists the files in the summary, and returns the output that writes them.
func (f *Job) open(s *Summary, rate scene.Rate) (output, error) {
	isStream := outfile.IsStream(f.Output)
	filePerTick := !isStream && (f.target.numbered() || f.series && f.target.format == ".png")
	s.Files = []string{f.Output}
	if filePerTick {
		s.Files = make([]string, len(s.Ticks))
		for i, tick := range s.Ticks {
			s.Files[i] = f.target.path(tick)
		}
	}
	for _, path := range s.Files {
		if err := outfile.CheckNotInput(path, f.Inputs...); err != nil {
			return nil, err
		}
	}
	visualiser := &channels.Visualiser{AOV: f.aov}
	switch {
	case f.target.format == ".png" && !isStream:
		return &fileSequence{paths: s.Files, write: visualiser.WritePNG}, nil
	case f.target.format == ".npy" && (filePerTick || !f.series):
		return &fileSequence{paths: s.Files, write: f.aov.WriteNPY}, nil
	}
	file, err := outfile.Create(f.Output)
	if err != nil {
		return nil, err
	}
	switch f.target.format {
	case ".png":
		return &pngStream{singleFile{file}, visualiser}, nil
	case ".gif":
		return &gifWriter{singleFile: singleFile{file}, visualiser: visualiser, rate: rate}, nil
	}
	return &npyStack{singleFile{file}, f.aov, append([]int{len(s.Ticks)}, f.aov.Shape(s.Width, s.Height)...)}, nil
}

// fileSequence writes each picture to its own file.
type fileSequence struct {
	paths []string
	write func(io.Writer, *render.Picture) error
	batch outfile.Batch
}

func (s *fileSequence) add(p *render.Picture) error {
	path := s.paths[0]
	s.paths = s.paths[1:]
	return s.batch.Write(path, func(w io.Writer) error {
		buffered := bufio.NewWriter(w)
		if err := s.write(buffered, p); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

func (s *fileSequence) close() error { return s.batch.Sync() }
func (*fileSequence) discard()       {}

// singleFile is the common part of the outputs that write all pictures to one file.
type singleFile struct{ file *outfile.File }

func (s *singleFile) close() (err error) {
	err = s.file.Commit()
	if err == nil {
		s.file = nil
	}
	return err
}

func (s *singleFile) discard() {
	if s.file != nil {
		s.file.Discard()
	}
}

// pngStream writes one PNG after another to a stream, as ffmpeg reads them from a pipe.
type pngStream struct {
	singleFile
	visualiser *channels.Visualiser
}

func (s *pngStream) add(p *render.Picture) error { return s.visualiser.WritePNG(s.file, p) }

// npyStack writes one .npy array whose first dimension is the picture.
type npyStack struct {
	singleFile
	aov   channels.AOV
	shape []int // nil once the header is written
}

func (s *npyStack) add(p *render.Picture) error {
	if s.shape != nil {
		if err := s.aov.WriteHeader(s.file, s.shape); err != nil {
			return err
		}
		s.shape = nil
	}
	_, err := s.file.Write(s.aov.Bytes(p))
	return err
}
