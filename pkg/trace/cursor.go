package trace

import "github.com/lsd/lsd/pkg/state"

// Cursor iterates over the ticks of a trace in order, and validates what it reads.
//
// A tick's input and checkpoint may be stored in later sections than its hashes, so a cursor reads
// ahead to the start of the next tick before it returns one. When it reaches the last tick, it has
// therefore checked the ending too.
type Cursor struct {
	reader  *Reader
	from    int64 // the first tick to report
	chunks  chunkReader
	content []byte
	section int64 // the offset of the last section read
	entries entryReader
	frames  *frameReader
	parity  *parityReader
	tickKey int64 // the offset of the last key that is not after the current tick

	key            key      // the last key read
	atKey          bool     // key holds the next tick, and has not been applied yet
	nextIndexEntry int      // the entry of the index that the cursor expects next
	checkpoint     location // of the last checkpoint seen
	framesPending  bool     // a section of frames was seen, and its section of ticks must follow
	valid          bool     // the last Next returned true
	done           bool
	err            error

	salvage *salvage // set by Salvage, which has no index or ending to check against
}

func (r *Reader) newCursor(from int64) *Cursor {
	return &Cursor{
		reader: r, from: from, chunks: r.body(), entries: entryReader{schema: r.header.Schema},
		key: key{marks: make([]uint16, r.marks)}, checkpoint: location{tick: -1},
	}
}

// Next moves to the next tick. It returns false after the last, and on an error.
func (c *Cursor) Next() bool {
	c.valid = false
	for !c.valid && !c.done && c.err == nil {
		c.err = c.advance()
		c.valid = c.err == nil && c.entries.record.Tick >= c.from
	}
	return c.valid
}

// Err returns the error that stopped the cursor, if any.
func (c *Cursor) Err() error { return c.err }

// Record returns the current tick's record. The caller must not modify it, and Next overwrites it.
func (c *Cursor) Record() *Record { return &c.entries.record }

// Frame returns the state stored at the current tick, or nil if there is none. At a checkpoint it
// holds every saved field. At the other ticks of a trace with the detail [Frames] it holds the
// framed fields. An error also stops the cursor.
//
// The caller must not modify the frame. Every call returns the same frame and the same columns,
// whose change stamps show which blocks have changed.
func (c *Cursor) Frame() (*state.Frame, error) {
	if c.err != nil || !c.valid {
		return nil, c.err
	}
	if c.checkpoint.tick != c.entries.record.Tick && c.reader.header.Detail != Frames {
		return nil, nil
	}
	if c.frames == nil {
		c.frames = newFrameReader(c.reader)
	}
	var frame *state.Frame
	frame, c.err = c.frames.at(&c.entries.record, c.checkpoint)
	return frame, c.err
}

// advance reads the next tick, and everything up to the start of the tick after it.
func (c *Cursor) advance() error {
	e := &c.entries
	if c.atKey {
		if err := c.applyKey(); err != nil {
			return err
		}
	} else {
		e.readEntry()
	}
	for !e.atTick() && !c.atKey && !c.done {
		if e.err != nil {
			return c.damaged("a section of ticks: %v", e.err)
		}
		if len(e.rest) > 0 {
			e.readEntry()
		} else if err := c.nextSection(); err != nil {
			return err
		}
	}
	return c.checkTick()
}

func (c *Cursor) damaged(format string, args ...any) error {
	return c.reader.damaged(c.section, format, args...)
}

// checkState verifies that the current tick has the key and the checkpoint that
// the detail calls for.
func (c *Cursor) checkState() error {
	tick, h := c.entries.record.Tick, &c.reader.header
	keyed, periodic := c.entries.keyTick == tick, h.periodicCheckpoint(tick)
	switch {
	case periodic && (!keyed || c.checkpoint.tick != tick):
		return c.damaged("tick %d lacks its key or its checkpoint", tick)
	case keyed && !periodic && h.Detail == Frames:
		return c.damaged("tick %d has a key out of turn", tick)
	}
	return nil
}

// checkTick validates the current tick. It is called once the cursor knows whether another tick
// follows.
func (c *Cursor) checkTick() error {
	if err := c.checkState(); err != nil {
		return err
	}
	r := &c.entries.record
	stored := c.checkpoint.tick == r.Tick
	switch {
	case c.done:
		return c.checkEnding(stored)
	case stored && !c.reader.header.periodicCheckpoint(r.Tick):
		return c.damaged("tick %d has a checkpoint out of turn", r.Tick)
	case !r.Stepped:
		return c.damaged("tick %d lacks its input", r.Tick)
	case c.salvage == nil && r.Tick >= c.reader.ending.Tick:
		return c.damaged("the ticks go on past %d, where the ending has them stop", c.reader.ending.Tick)
	}
	return nil
}

func (c *Cursor) checkEnding(checkpoint bool) error {
	if c.salvage != nil {
		return nil
	}
	r, e := &c.entries.record, &c.reader.ending
	switch {
	case r.Tick != e.Tick:
		return c.damaged("the ticks stop at %d, and the ending has them go on to %d", r.Tick, e.Tick)
	case r.Hashes != e.Hashes || c.entries.commands != e.Commands || checkpoint != e.checkpoint:
		return c.damaged("the ending does not agree with the last tick")
	case c.nextIndexEntry != len(c.reader.index):
		return c.damaged("the index lists a key that the trace lacks")
	}
	return nil
}

// nextSection reads one section of the body, or sets c.done at the end of the body.
func (c *Cursor) nextSection() error {
	if c.salvage != nil {
		c.salvage.recordBoundary(c)
	}
	k, more, err := c.chunks.peek()
	if err != nil {
		return err
	}
	c.section = c.chunks.at
	detail := c.reader.header.Detail
	switch {
	case c.framesPending && k != kindTicks:
		return c.damaged("a section of frames lacks its ticks")
	case !more:
		c.done = true
		return nil
	case k == kindTicks:
		return c.readTicks()
	case k == kindKey:
		return c.readNextKey()
	case k == kindFrames && detail == Frames:
		return c.skipFrames()
	case k == kindCheckpoint && detail != Hashes && c.checkpoint.tick != c.entries.record.Tick:
		return c.skipCheckpoint()
	}
	return c.damaged("a chunk of kind %q is unknown or out of place", k)
}

func (c *Cursor) readTicks() (err error) {
	c.content, err = c.chunks.read(kindTicks, c.content)
	if err != nil {
		return err
	}
	c.entries.rest = c.content
	c.entries.framesMissing = c.reader.header.Detail == Frames && !c.framesPending
	c.framesPending = false
	return nil
}

// skipFrames advances past a section of frames without decoding it. Before the cursor's first tick
// it does not verify checksums either, because Frame verifies the sections that it needs.
func (c *Cursor) skipFrames() error {
	c.framesPending = true
	if c.entries.record.Tick < c.from {
		_, err := c.chunks.skip(kindFrames)
		return err
	}
	return c.chunks.verifySection(kindFrames)
}

// skipCheckpoint is like skipFrames for a checkpoint, and remembers where that is for Frame.
func (c *Cursor) skipCheckpoint() error {
	c.checkpoint = location{c.entries.record.Tick, c.section}
	if c.checkpoint.tick < c.from {
		_, err := c.chunks.skip(kindCheckpoint)
		return err
	}
	return c.chunks.verifySection(kindCheckpoint)
}

func (c *Cursor) readKey() (err error) {
	if _, _, err := c.chunks.peek(); err != nil {
		return err
	}
	c.section = c.chunks.at
	c.content, err = c.chunks.read(kindKey, c.content)
	if err != nil {
		return err
	}
	if err := c.key.parse(c.content, c.section); err != nil {
		return c.damaged("a key: %v", err)
	}
	c.atKey = true
	return nil
}

// readNextKey reads a key, and checks that it directly follows the current tick.
func (c *Cursor) readNextKey() error {
	previous, tick := c.key.offset, c.entries.record.Tick
	if err := c.readKey(); err != nil {
		return err
	}
	if c.key.tick != tick+1 || c.key.previous != previous || c.key.commands != c.entries.commands {
		return c.damaged("the key of tick %d does not follow on from tick %d", c.key.tick, tick)
	}
	return nil
}

// applyKey makes the last key read the current tick, and checks it against the index.
func (c *Cursor) applyKey() error {
	c.atKey = false
	c.tickKey = c.key.offset
	c.entries.restart(&c.key)
	if c.salvage != nil {
		return nil
	}
	if x := c.reader.index[c.nextIndexEntry:]; len(x) > 0 && x[0] == c.key.location {
		c.nextIndexEntry++
	} else if len(x) == 0 || x[0].tick <= c.key.tick || x[0].offset <= c.key.offset {
		return c.damaged("the key of tick %d does not agree with the index", c.key.tick)
	}
	return nil
}
