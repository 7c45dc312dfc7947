package trace

import (
	"bytes"
	"crypto/subtle"
	"encoding/binary"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Parity stores the parity of the last tick stored: one entry for each of
// [state.Schema.Marks]. It is optional, and comes at most once after a Tick.
func (w *Writer) Parity(parity []state.Parity) error {
	p := &w.parity
	if w.chunks.err != nil || w.ended || w.tick < p.next {
		return w.errCallOrder("Parity")
	}
	if len(parity) != len(w.entries.marks) {
		return fault.New(fault.Usage, "cannot record tick %d: found %d parities, expected %d", w.tick, len(parity), len(w.entries.marks))
	}
	sameSize := func(a, b state.Parity) bool { return len(a.XOR) == len(b.XOR) }
	if len(p.content) == 0 || len(p.content) >= batchBytes || w.tick != p.next || !slices.EqualFunc(parity, p.last, sameSize) {
		if p.sizes == nil {
			p.sizes = paritySizes(w.header.Schema)
		}
		if !slices.EqualFunc(parity, p.sizes, func(m state.Parity, size int) bool { return len(m.XOR) == 0 || len(m.XOR) == size }) {
			return fault.New(fault.Usage, "cannot record tick %d: a parity is not as long as its field's rows", w.tick)
		}
		p.writeTo(&w.chunks)
		p.begin(w.tick, parity)
	}
	p.add(parity)
	p.next = w.tick + 1
	return w.chunks.err
}

// paritySizes returns the bytes of a row for each mark.
func paritySizes(s *state.Schema) []int {
	return mapSlice(s.Marks(), func(m state.Mark) int { return s.Fields[m.Field].Layout.Size() })
}

// parityWriter gathers a section of parity.
type parityWriter struct {
	content []byte
	next    int64          // the tick after the last one added
	sizes   []int          // see paritySizes
	kept    []int          // the marks that the section has parity for
	last    []state.Parity // what the next tick is encoded against
}

func (p *parityWriter) begin(tick int64, parity []state.Parity) {
	p.kept = p.kept[:0]
	p.last = slices.Grow(p.last[:0], len(parity))[:len(parity)]
	for i, m := range parity {
		p.last[i] = state.Parity{XOR: append(p.last[i].XOR[:0], make([]byte, len(m.XOR))...)}
		if len(m.XOR) > 0 {
			p.kept = append(p.kept, i)
		}
	}
	p.content = appendVarint(appendVarint(p.content, tick), len(p.kept))
	for _, mark := range p.kept {
		p.content = appendVarint(p.content, mark)
	}
}

func (p *parityWriter) add(parity []state.Parity) {
	changedAt := len(p.content)
	b := p.content
	b = append(b, make([]byte, (len(p.kept)+7)/8)...)
	for bit, mark := range p.kept {
		now, last := &parity[mark], &p.last[mark]
		if now.Check == last.Check && bytes.Equal(now.XOR, last.XOR) {
			continue
		}
		b[changedAt+bit/8] |= 1 << (bit % 8)
		b = append(binary.LittleEndian.AppendUint32(b, now.Check), now.XOR...)
		stored := b[len(b)-len(now.XOR):]
		subtle.XORBytes(stored, stored, last.XOR)
		last.Check = now.Check
		copy(last.XOR, now.XOR)
	}
	p.content = b
}

// writeTo writes the ticks so far, if any, as a section.
func (p *parityWriter) writeTo(c *chunkWriter) {
	if len(p.content) > 0 {
		c.section(kindParity, compressSmall, p.content)
		p.content = p.content[:0]
	}
}

// Parity returns the parity stored for the current tick, or nil if there is none,
// as in a trace of release 1. It is for reading until the next call.
func (c *Cursor) Parity() ([]state.Parity, error) {
	if c.err != nil || !c.valid {
		return nil, c.err
	}
	if c.parity == nil {
		c.parity = &parityReader{chunks: c.reader.body(), sizes: paritySizes(c.reader.header.Schema)}
	}
	return c.parity.at(c.entries.record.Tick, c.tickKey)
}

// parityReader reads the sections of parity between one key and the next. Such a
// section comes after the ticks that it covers, so it reads ahead of its cursor.
type parityReader struct {
	parser
	chunks  chunkReader
	sizes   []int
	key     int64 // the offset of the key that it is reading on from
	section int64 // the offset of the section in hand
	content []byte

	next    int64 // the tick that the parser is at
	kept    []int
	parity  []state.Parity // of the tick before next, if started is set
	started bool           // the section has given a tick
}

// at returns the parity of a tick, or nil. key is the offset of the last key that is not after the
// tick. Ticks must be requested in increasing order.
func (p *parityReader) at(tick, key int64) ([]state.Parity, error) {
	if key != p.key {
		p.key, p.rest, p.next, p.started = key, nil, 0, false
		p.chunks.seek(key)
		if _, err := p.chunks.skip(kindKey); err != nil {
			return nil, err
		}
	}
	for p.next <= tick {
		if len(p.rest) > 0 {
			p.readTick()
		} else {
			found, err := p.readSection()
			if !found || err != nil {
				return nil, err
			}
		}
		if p.err != nil {
			return nil, p.chunks.damaged(p.section, "a section of parity: %v", p.err)
		}
	}
	if !p.started || p.next != tick+1 {
		return nil, nil
	}
	return p.parity, nil
}

// readSection moves on to the next section of parity, and reports whether there is one before the next key.
func (p *parityReader) readSection() (bool, error) {
	for p.chunks.at < p.chunks.end {
		h, err := p.chunks.readHeader()
		if err != nil || h.kind == kindKey {
			return false, err
		}
		if h.kind != kindParity {
			if _, err := p.chunks.skip(h.kind); err != nil {
				return false, err
			}
			continue
		}
		p.section = p.chunks.at
		p.content, err = p.chunks.readHere(kindParity, p.content)
		if err != nil {
			return false, err
		}
		p.rest = p.content
		p.next, p.started = p.varint(scene.MaxTicks), false
		p.kept, p.parity = p.kept[:0], make([]state.Parity, len(p.sizes))
		for range p.varintInt(len(p.sizes)) {
			mark := p.varintInt(len(p.sizes) - 1)
			if p.parity[mark].XOR != nil {
				p.fail("it lists mark %d twice", mark)
				break
			}
			p.kept = append(p.kept, mark)
			p.parity[mark].XOR = make([]byte, p.sizes[mark])
		}
		if len(p.kept) == 0 && len(p.rest) > 0 {
			p.fail("it has ticks and no marks")
		}
		return true, nil
	}
	return false, nil
}

func (p *parityReader) readTick() {
	changed := p.take((len(p.kept) + 7) / 8)
	for bit, mark := range p.kept {
		if changed == nil || changed[bit/8]>>(bit%8)&1 == 0 {
			continue
		}
		if b := p.take(4 + p.sizes[mark]); b != nil {
			m := &p.parity[mark]
			m.Check = binary.LittleEndian.Uint32(b)
			subtle.XORBytes(m.XOR, m.XOR, b[4:])
		}
	}
	p.next++
	p.started = true
}
