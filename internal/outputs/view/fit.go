package view

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// leastCells is how many changing numbers even a small page may unpack to. A
// larger one may unpack to one for each of its bytes, which bounds the browser's memory.
const minCellAllowance = 4 << 20

// cut is one way to put a film in a page.
type payload struct {
	summary Summary
	packed  []byte  // whole only if the page is within its size
	excess  float64 // how many times too large it is
}

// fit returns the fullest cut that is small enough, or else the smallest. It
// gives up exact values before it gives up ticks.
func (j *job) fit(p *pass) (*payload, error) {
	playbacks := slices.DeleteFunc(slices.Clone(p.playbacks), func(pb *playback) bool { return pb.layout == nil })
	if len(playbacks) == 0 {
		gaps := p.playbacks[0].whyNoFrames()
		return nil, fault.New(fault.Trace, "there is no tick to show: %s", gaps.Error()).Hintf("%s", gaps.Hint)
	}
	s, ms := pageData{Up: 2, Fade: appearance.AmbientFade, Findings: j.findings(p)}, &meshes{byName: map[string][]int{}}
	if j.sides[0].bundle.Up == scene.UpY {
		s.Up = 1
	}
	s.Objects, s.Names = p.objects.names()
	for _, pb := range playbacks {
		r, err := pb.describe(p.objects, ms)
		if err != nil {
			return nil, err
		}
		s.Runs = append(s.Runs, r)
	}
	s.Meshes = ms.entries

	// Where what thinning cannot shrink fills the page, the excess says little, so the least growth itself grows.
	base, growth := p.frames.stride, 1.05
	for every, round := base, false; ; round = true {
		stored, _ := p.frames.thinned(every)
		pl := &payload{summary: j.summarise(p, stored, every, round)}
		if err := j.pack(pl, s, ms.data, playbacks, stored); err != nil {
			return nil, err
		}
		if pl.excess <= 1 || round && every > j.ticks.Last-j.ticks.First {
			return pl, nil
		}
		if round {
			every, growth = base*int64(math.Ceil(float64(every/base)*max(pl.excess, growth))), growth*growth
		}
	}
}

// describe returns a run but for its ticks, and adds its meshes.
func (pb *playback) describe(objects *objectSet, ms *meshes) (r run, err error) {
	l := pb.layout
	r = run{
		Label: report.Harmless(pb.label), Rate: int(pb.bundle.Rate), Width: l.width, Objects: []int{}, Movers: l.movers,
		Fields: l.fields, Cameras: l.cameras, Clock: l.clock, Lights: l.lights, Tracks: pb.tracks.sorted(),
	}
	for index, pair := range objects.shown {
		if pair[pb.index] != scene.NoRow {
			r.Objects = append(r.Objects, index)
		}
	}
	r.Meshes, err = ms.of(pb.bundle, l.rows)
	return r, err
}

// pack compresses the length of the JSON, the JSON, the meshes and each run's series.
func (j *job) pack(pl *payload, s pageData, meshData []byte, playbacks []*playback, stored []storedTick) error {
	var all []*series
	cells := 0
	for i, pb := range playbacks {
		var snapshots []snapshot
		var ticks []int64
		for _, m := range stored {
			if m.snapshots[pb.index] != nil {
				snapshots, ticks = append(snapshots, m.snapshots[pb.index]), append(ticks, m.tick)
			}
		}
		all, s.Runs[i].Ticks = append(all, newSeries(pb.layout, snapshots, pl.summary.Rounded)), ticks
		cells += all[i].varying * len(snapshots)
	}
	s.Notes = j.notes(pl.summary)
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}

	// How far an exact cut is over does not matter, so it stops there.
	out := &cappedBuffer{limit: j.Size, failWhenFull: !pl.summary.Rounded}
	z := gzip.NewWriter(out)
	_, err = z.Write(slices.Concat(binary.AppendUvarint(nil, uint64(len(text))), text, meshData))
	for _, one := range all {
		if err = cmp.Or(err, j.ctx.Err()); err == nil {
			err = one.write(z)
		}
	}
	if err = cmp.Or(err, z.Close()); err != nil && !errors.Is(err, errFull) {
		return err
	}
	pl.packed, pl.summary.Bytes = out.Bytes(), j.shell.size(out.written)
	bare := min(j.shell.size(0), j.Size-1)
	pl.excess = max(float64(pl.summary.Bytes-bare)/float64(j.Size-bare), float64(cells)/float64(max(j.Size, minCellAllowance)))
	return nil
}

const errFull = fullError("the page is full")

type fullError string

func (e fullError) Error() string { return string(e) }

// gauge counts all that it is given, and keeps only what there is room for.
type cappedBuffer struct {
	bytes.Buffer
	written, limit int64
	failWhenFull   bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	switch b.written += int64(len(p)); {
	case b.written <= b.limit:
		return b.Buffer.Write(p)
	case b.failWhenFull:
		return 0, errFull
	}
	return len(p), nil
}
