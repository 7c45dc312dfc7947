package trace

import (
	"io"

	"github.com/lsd/lsd/pkg/fault"
)

// Salvage opens a killed or damaged recording. It scans the file, and keeps every tick and input in
// the intact chunks before the damage, as long as each tick has the state that the detail requires.
// The outcome is always [Recovered]. It is an error if not even the first tick is intact.
func Salvage(r io.ReaderAt, size int64) (*Reader, error) {
	t := &Reader{source: source{r: r, size: size}, end: size}
	err := t.readMagic()
	if err != nil {
		return nil, err
	}
	var s salvage
	err = t.readHeader()
	if err == nil {
		err = s.scan(t.newCursor(t.header.FirstTick))
	}
	if err != nil && fault.From(err, fault.IO).Code != fault.Trace {
		return nil, err
	}
	if s.end == 0 {
		return nil, fault.New(fault.Trace, "no tick can be recovered: %w", err).Hintf("record it again")
	}
	t.end, t.index, t.ending = s.end, s.indexer.index, s.ending
	return t, nil
}

// salvage tracks the longest valid prefix of a body, and builds the index and the ending for that
// prefix.
type salvage struct {
	end     int64
	lastKey location
	indexer indexer
	ending  ending
}

// scan runs a cursor to the end of the file or to the first error.
func (s *salvage) scan(c *Cursor) error {
	c.salvage = s
	if err := c.readFirstKey(); err != nil {
		return err
	}
	for c.Next() {
	}
	return c.Err()
}

// recordBoundary is called when the cursor is between two sections. It extends the prefix to there
// if a valid body could end there.
func (s *salvage) recordBoundary(c *Cursor) {
	r := c.Record()
	if c.framesPending || c.checkState() != nil {
		return
	}
	if c.key.location != s.lastKey {
		s.lastKey = c.key.location
		s.indexer.add(s.lastKey)
	}
	s.end = c.chunks.at
	s.ending = ending{Ending{Outcome: Recovered, Tick: r.Tick, Hashes: r.Hashes, Commands: c.entries.commands}, c.checkpoint.tick == r.Tick}
}
