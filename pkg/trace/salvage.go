package trace

import (
	"io"

	"github.com/lsd/lsd/pkg/fault"
)

// Salvage opens what a killed or damaged recording left: every tick and input
// in the whole chunks before the damage, each tick with the state that the
// detail calls for. It reads the file through to find them. The outcome is
// always [Recovered], and it is an error if not even tick 0 is left.
func Salvage(r io.ReaderAt, size int64) (*Reader, error) {
	t := &Reader{source: source{r: r, size: size}, end: size}
	err := t.readMagic()
	if err != nil {
		return nil, err
	}
	var s salvage
	if err = t.readHeader(); err == nil {
		err = s.scan(t.newCursor(0))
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

// salvage is the longest start of a body that is whole, with the index and the
// ending that it would have had.
type salvage struct {
	end     int64
	lastKey location
	indexer indexer
	ending  ending
}

// scan runs a cursor until something stops it.
func (s *salvage) scan(c *Cursor) error {
	c.salvage = s
	if err := c.readFirstKey(); err != nil {
		return err
	}
	for c.Next() {
	}
	return c.Err()
}

// reach notes that a cursor is between two sections, if a body could end there.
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
