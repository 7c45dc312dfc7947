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

// minCellAllowance is how many changing values even a small page may decompress to. A
// larger page may have one for each byte of its size. This bounds the browser's memory.
const minCellAllowance = 4 << 20

// payload is one attempt at encoding a pass's frames for the page.
type payload struct {
	summary Summary
	packed  []byte  // gzip data, which is complete only if the page fits
	excess  float64 // size over the size allowed; at most 1 if the page fits
}

// fit returns the most detailed payload that fits the page, or the smallest if none
// does. It rounds values first, and drops ticks only if that is not enough.
func (j *job) fit(p *pass) (*payload, error) {
	playbacks := slices.DeleteFunc(slices.Clone(p.playbacks), func(pb *playback) bool { return pb.layout == nil })
	if len(playbacks) == 0 {
		gaps := p.playbacks[0].whyNoFrames()
		return nil, fault.New(fault.Trace, "there is no tick to show: %s", gaps.Error()).Hintf("%s", gaps.Hint)
	}
	s := pageData{Up: 2, Fade: appearance.AmbientFade, Findings: j.findings(p)}
	ms := &meshes{entries: []meshEntry{}, byName: map[string][]int{}}
	if j.sides[0].bundle.Up == scene.UpY {
		s.Up = 1
	}
	s.Objects, s.Names = p.objects.names()
	for _, pb := range playbacks {
		r := pb.describe(ms)
		if j.ticks.First > 0 {
			r.Origins = pb.origins()
		}
		s.Runs = append(s.Runs, r)
	}
	s.Meshes = ms.entries

	// Each attempt multiplies the stride by the excess. That converges slowly when most of the page
	// is data that thinning cannot shrink, such as meshes. So the stride is multiplied by at
	// least growth, which is squared after each attempt.
	base, growth := p.frames.stride, 1.05
	forMemory := true // until the file's size is what drops ticks
	for every, round := base, false; ; round = true {
		stored, _ := p.frames.thinned(every)
		pl := &payload{summary: j.summarise(p, stored, every, round, forMemory)}
		if err := j.pack(pl, s, ms.data, playbacks, stored); err != nil {
			return nil, err
		}
		if pl.excess <= 1 || round && every > j.ticks.Last-j.ticks.First {
			return j.fitPhysics(pl, playbacks, stored, func(pl *payload) error { return j.pack(pl, s, ms.data, playbacks, stored) })
		}
		if round {
			every = base * int64(math.Ceil(float64(every/base)*max(pl.excess, growth)))
			growth *= growth
			forMemory = forMemory && pl.summary.Bytes <= j.Size
		}
	}
}

// describe returns a run's JSON, with Ticks left empty, and adds the run's meshes to ms.
func (pb *playback) describe(ms *meshes) run {
	l := pb.layout
	r := run{
		Label: report.EscapeControls(pb.label), Rate: pb.bundle.Rate.Hz(), Width: l.width, Objects: []int{}, Movers: l.movers,
		Fields: l.fields, Cameras: l.cameras, Clock: l.clock, Lights: l.lights, Tracks: pb.tracks.sorted(), Members: pb.members(),
	}
	for _, s := range l.slots {
		r.Objects = append(r.Objects, s.object)
	}
	r.Sound = pb.sound.data()
	r.Meshes, r.Physics = ms.of(l), l.physicsData()
	return r
}

// pack fills in a payload's data, size and excess. The data is one gzip stream of
// the JSON's length as a varint, the JSON, the meshes, and each run's series.
func (j *job) pack(pl *payload, s pageData, meshData []byte, playbacks []*playback, stored []storedTick) error {
	var all []*series
	cells := 0
	for i, pb := range playbacks {
		var snapshots []snapshot
		var ticks []int64
		for _, m := range stored {
			if m.snapshots[pb.index] != nil {
				snapshots = append(snapshots, m.snapshots[pb.index])
				ticks = append(ticks, m.tick)
			}
		}
		all = append(all, newSeries(pb.layout, snapshots, pl.summary.Rounded))
		s.Runs[i].Ticks = ticks
		cells += all[i].varying * len(snapshots)
	}
	s.Notes, s.Omitted = j.notes(pl.summary), j.omitted(pl.summary)
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}

	// If exact values do not fit, the next attempt rounds them whatever the excess is. So an exact attempt stops at the limit.
	out := &cappedBuffer{limit: j.Size, failWhenFull: !pl.summary.Rounded}
	z := gzip.NewWriter(out)
	_, err = z.Write(slices.Concat(binary.AppendUvarint(nil, uint64(len(text))), text, meshData))
	for _, one := range all {
		err = cmp.Or(err, j.ctx.Err())
		if err == nil {
			err = one.write(z)
		}
	}
	err = cmp.Or(err, z.Close())
	if err != nil && !errors.Is(err, errFull) {
		return err
	}
	pl.packed = out.Bytes()
	pl.summary.Bytes = j.shell.size(out.written)
	shellBytes := min(j.shell.size(0), j.Size-1)
	pl.excess = max(float64(pl.summary.Bytes-shellBytes)/float64(j.Size-shellBytes), float64(cells)/float64(max(j.Size, minCellAllowance)))
	return nil
}

const errFull = fullError("the page is full")

type fullError string

func (e fullError) Error() string { return string(e) }

// cappedBuffer counts every byte written to it, but stores nothing beyond its limit.
type cappedBuffer struct {
	bytes.Buffer
	written, limit int64
	failWhenFull   bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	b.written += int64(len(p))
	switch {
	case b.written <= b.limit:
		return b.Buffer.Write(p)
	case b.failWhenFull:
		return 0, errFull
	}
	return len(p), nil
}
