package trace

import "github.com/lsd/lsd/pkg/fault"

// From returns a cursor whose first Next moves to the given tick. It starts reading at the last key
// at or before that tick. Cursors are independent, and may run in parallel.
func (r *Reader) From(tick int64) (*Cursor, error) {
	if tick < r.header.FirstTick || tick > r.ending.Tick {
		return nil, fault.New(fault.Usage, "there is no tick %d: the trace holds ticks %d to %d", tick, r.header.FirstTick, r.ending.Tick).At(r.path)
	}
	c := r.newCursor(tick)
	if err := c.seek(); err != nil {
		return nil, err
	}
	return c, nil
}

// seek reads the last key at or before the cursor's first tick.
func (c *Cursor) seek() error {
	x := c.reader.index
	after := x.after(c.from)
	c.nextIndexEntry = after - 1
	floor := x[after-1]
	if c.from == c.reader.header.FirstTick {
		return c.readFirstKey() // read from the start of the body, so that every byte is verified
	}
	// To reach a key that the index omits, follow the links backwards from the next indexed key.
	offset := floor.offset
	if after < len(x) && c.from > floor.tick {
		offset = x[after].offset
	}
	for {
		c.chunks.seek(offset)
		if err := c.readKey(); err != nil {
			return err
		}
		if c.key.tick <= c.from {
			break
		}
		if c.key.previous < floor.offset || c.key.previous >= offset {
			return c.reader.damaged(offset, "the key of tick %d does not agree with the index", c.key.tick)
		}
		offset = c.key.previous
	}
	if c.key.tick > floor.tick && c.key.offset > floor.offset {
		c.nextIndexEntry = after
	}
	return nil
}

func (c *Cursor) readFirstKey() error {
	if err := c.readKey(); err != nil {
		return err
	}
	if first := c.reader.header.FirstTick; c.key.tick != first || c.key.previous != 0 || c.key.commands != 0 {
		return c.reader.damaged(c.key.offset, "the first key is not that of tick %d", first)
	}
	return nil
}
