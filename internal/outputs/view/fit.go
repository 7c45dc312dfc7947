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
const leastCells = 4 << 20

// cut is one way to put a film in a page.
type cut struct {
	summary Summary
	packed  []byte  // whole only if the page is within its size
	excess  float64 // how many times too large it is
}

// fit returns the fullest cut that is small enough, or else the smallest. It
// gives up exact values before it gives up ticks.
func (j *job) fit(f *film) (*cut, error) {
	takes := slices.DeleteFunc(slices.Clone(f.takes), func(t *take) bool { return t.layout == nil })
	if len(takes) == 0 {
		gaps := f.takes[0].absence()
		return nil, fault.New(fault.Trace, "there is no tick to show: %s", gaps.Error()).Hintf("%s", gaps.Hint)
	}
	s, ms := show{Up: 2, Fade: appearance.AmbientFade, Findings: j.findings(f)}, &meshes{byName: map[string][]int{}}
	if j.sides[0].bundle.Up == scene.UpY {
		s.Up = 1
	}
	s.Objects, s.Names = f.cast.names()
	for _, t := range takes {
		r, err := t.describe(f.cast, ms)
		if err != nil {
			return nil, err
		}
		s.Runs = append(s.Runs, r)
	}
	s.Meshes = ms.entries

	// Where what thinning cannot shrink fills the page, the excess says little, so the least growth itself grows.
	base, least := f.tape.every, 1.05
	for every, round := base, false; ; round = true {
		moments, _ := f.tape.thinned(every)
		c := &cut{summary: j.summarise(f, moments, every, round)}
		if err := j.pack(c, s, ms.data, takes, moments); err != nil {
			return nil, err
		}
		if c.excess <= 1 || round && every > j.ticks.Last-j.ticks.First {
			return c, nil
		}
		if round {
			every, least = base*int64(math.Ceil(float64(every/base)*max(c.excess, least))), least*least
		}
	}
}

// describe returns a run but for its ticks, and adds its meshes.
func (t *take) describe(c *cast, ms *meshes) (r run, err error) {
	l := t.layout
	r = run{
		Label: report.Harmless(t.label), Rate: int(t.bundle.Rate), Width: l.width, Objects: []int{}, Movers: l.movers,
		Fields: l.fields, Cameras: l.cameras, Clock: l.clock, Lights: l.lights, Lanes: t.lanes.sorted(),
	}
	for place, a := range c.shown {
		if a[t.index] != scene.NoRow {
			r.Objects = append(r.Objects, place)
		}
	}
	r.Meshes, err = ms.of(t.bundle, l.rows)
	return r, err
}

// pack compresses the length of the JSON, the JSON, the meshes and each run's series.
func (j *job) pack(c *cut, s show, meshData []byte, takes []*take, moments []moment) error {
	var all []*series
	cells := 0
	for i, t := range takes {
		var shots []shot
		var ticks []int64
		for _, m := range moments {
			if m.shots[t.index] != nil {
				shots, ticks = append(shots, m.shots[t.index]), append(ticks, m.tick)
			}
		}
		all, s.Runs[i].Ticks = append(all, newSeries(t.layout, shots, c.summary.Rounded)), ticks
		cells += all[i].varying * len(shots)
	}
	s.Notes = j.notes(c.summary)
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}

	// How far an exact cut is over does not matter, so it stops there.
	out := &gauge{room: j.Size, stops: !c.summary.Rounded}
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
	c.packed, c.summary.Bytes = out.Bytes(), j.shell.size(out.written)
	bare := min(j.shell.size(0), j.Size-1)
	c.excess = max(float64(c.summary.Bytes-bare)/float64(j.Size-bare), float64(cells)/float64(max(j.Size, leastCells)))
	return nil
}

const errFull = fullError("the page is full")

type fullError string

func (e fullError) Error() string { return string(e) }

// gauge counts all that it is given, and keeps only what there is room for.
type gauge struct {
	bytes.Buffer
	written, room int64
	stops         bool
}

func (g *gauge) Write(p []byte) (int, error) {
	switch g.written += int64(len(p)); {
	case g.written <= g.room:
		return g.Buffer.Write(p)
	case g.stops:
		return 0, errFull
	}
	return len(p), nil
}
