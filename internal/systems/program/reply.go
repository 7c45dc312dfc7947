package program

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// reply is what a program sends for one step, checked against its declarations. It reuses its memory.
// Its errors finish a sentence that starts with "the program".
type reply struct {
	decl *declarations

	events      []event
	offers      []offer
	lastOffer   []int // by channel: an index into offers, if the channel has any
	packets     []packet
	packetBytes int
	check       *state.Failure // the first that failed, with a name and a message

	closed bool     // it sent no tick, because its run is complete
	fields []byte   // the fields' part of the tick; valid until the next message is read
	tables [][]byte // each table's rows, sorted by key; likewise

	sorted [][]byte // by table: memory for rows that came in another order
	order  []keyedRow
}

// event is one occurrence. a and b are indices of the declared objects, or −1.
type event struct{ index, a, b int32 }

type offer struct {
	channel int
	value   float64
}

type keyedRow struct {
	key    uint64
	offset int
}

func newReply(d *declarations) *reply {
	return &reply{
		decl: d, lastOffer: make([]int, len(d.channels)),
		tables: make([][]byte, len(d.Tables)), sorted: make([][]byte, len(d.Tables)),
	}
}

func (r *reply) reset() {
	r.events, r.offers, r.packets = r.events[:0], r.offers[:0], r.packets[:0]
	r.packetBytes, r.check, r.closed = 0, nil, false
}

// addNotice takes in one of the messages that come before a tick.
func (r *reply) addNotice(k kind, body []byte) error {
	u32 := func(at int) uint32 { return binary.LittleEndian.Uint32(body[at:]) }
	switch {
	case k == kindEvent && len(body) == 12:
		return r.addEvent(event{int32(u32(0)), int32(u32(4)), int32(u32(8))})
	case k == kindOffer && len(body) == 12:
		return r.addOffer(u32(0), math.Float64frombits(binary.LittleEndian.Uint64(body[4:])))
	case k == kindPacket && len(body) >= 4:
		return r.addPacket(u32(0), body[4:])
	case k == kindFailure:
		name, rest, hasName := cutBlob(body)
		message, rest, hasMessage := cutBlob(rest)
		if hasName && hasMessage && len(rest) == 0 && len(name) > 0 {
			r.check = cmp.Or(r.check, &state.Failure{Kind: state.FailedCheck, Name: validText(name), Message: validText(message)})
			return nil
		}
	}
	return fmt.Errorf("sent a malformed %v message of %d bytes", k, len(body))
}

// validText returns the start of a text from a program, as much as a report can use.
func validText(text []byte) string {
	const longest = 4096
	return strings.ToValidUTF8(string(text[:min(len(text), longest)]), "\uFFFD")
}

func (r *reply) addEvent(e event) error {
	objects := int32(len(r.decl.Objects))
	switch {
	case e.index < 0 || int(e.index) >= len(r.decl.Events):
		return fmt.Errorf("sent the event %d, and declared %d events", uint32(e.index), len(r.decl.Events))
	case min(e.a, e.b) < -1 || max(e.a, e.b) >= objects:
		return fmt.Errorf("sent the event %s about the objects %d and %d, and declared %d objects", r.decl.Events[e.index], e.a, e.b, objects)
	}
	r.events = append(r.events, e)
	return nil
}

func (r *reply) addOffer(channel uint32, value float64) error {
	switch {
	case channel >= uint32(len(r.decl.channels)):
		return fmt.Errorf("offered a value for the channel %d, and declared %d channels", channel, len(r.decl.channels))
	case math.IsNaN(value) || math.IsInf(value, 0):
		return fmt.Errorf("offered %v for %s, which takes finite numbers", value, r.decl.channels[channel].name)
	}
	r.lastOffer[channel] = len(r.offers)
	r.offers = append(r.offers, offer{int(channel), value})
	return nil
}

func (r *reply) addPacket(command uint32, data []byte) error {
	r.packetBytes += len(data)
	switch {
	case command >= uint32(len(r.decl.Commands)):
		return fmt.Errorf("offered a packet for the command %d, and declared %d commands", command, len(r.decl.Commands))
	case r.packetBytes > maxStateBytes:
		return fmt.Errorf("offered packets past the limit of %d bytes in one step", maxStateBytes)
	}
	r.packets = append(r.packets, packet{int(command), string(data)})
	return nil
}

// checkTickLength refuses a tick on its length alone, where that shows it to be wrong.
func (d *declarations) checkTickLength(length int64) error {
	least := int64(d.fixedBytes + 4*len(d.Tables))
	if length < least || length > least && len(d.Tables) == 0 {
		return d.errTickLength(length)
	}
	return nil
}

func (d *declarations) errTickLength(length int64) error {
	const question = "has an array changed its shape or its type?"
	if len(d.Tables) == 0 {
		return fmt.Errorf("sent a tick of %d bytes, and its fields take %d; %s", length, d.fixedBytes, question)
	}
	return fmt.Errorf("sent a tick of %d bytes, which does not fit its fields and the rows of its tables; %s", length, question)
}

// setTick takes in the body of a T message, which has passed checkTickLength.
func (r *reply) setTick(body []byte) error {
	d := r.decl
	r.fields = body[:d.fixedBytes]
	for i := range d.Fields {
		switch f := &d.Fields[i]; {
		case f.Type == ecs.Bool && !allBools(f.in(r.fields)):
			return fmt.Errorf("sent a byte other than 0 and 1 in the bool field %s", f.Name)
		case f.ofScene && !f.isExact(f.in(r.fields)):
			return fmt.Errorf("sent a fixed-point %s of 2^50 steps or more, which the scene cannot hold exactly", f.Name)
		}
	}
	rest := body[d.fixedBytes:]
	for i := range d.Tables {
		if len(rest) < 4 {
			return d.errTickLength(int64(len(body)))
		}
		rows := int64(binary.LittleEndian.Uint32(rest))
		size := rows * int64(d.Tables[i].rowBytes)
		switch {
		case rows > scene.MaxRows:
			return fmt.Errorf("sent %d rows of %s, past the limit of %d; send only those that are in use", rows, d.Tables[i].Name, scene.MaxRows)
		case size > int64(len(rest)-4):
			return d.errTickLength(int64(len(body)))
		}
		r.tables[i], rest = rest[4:4+size], rest[4+size:]
	}
	if len(rest) > 0 {
		return d.errTickLength(int64(len(body)))
	}
	for i := range d.Tables {
		if err := cmp.Or(d.Tables[i].checkBools(r.tables[i]), r.sortTable(i)); err != nil {
			return err
		}
	}
	return nil
}

func allBools(data []byte) bool { return len(data) == 0 || slices.Max(data) <= 1 }

func (t *tableDecl) checkBools(rows []byte) error {
	for i := range t.Columns {
		c := &t.Columns[i]
		for at := c.offset; c.Type == ecs.Bool && at < len(rows); at += t.rowBytes {
			if !allBools(rows[at:][:c.scalars]) {
				return fmt.Errorf("sent a byte other than 0 and 1 in the bool column %s of %s", c.Name, t.Name)
			}
		}
	}
	return nil
}

// sortTable puts a table's rows in the order of their keys, and refuses a key that is repeated.
func (r *reply) sortTable(i int) error {
	t, rows := &r.decl.Tables[i], r.tables[i]
	var flip uint64 // with its top bit flipped, a signed key sorts as an unsigned one
	if isSigned(t.key.Type) {
		flip = 1 << 63
	}
	r.order = r.order[:0]
	for offset := 0; offset < len(rows); offset += t.rowBytes {
		r.order = append(r.order, keyedRow{readInteger(t.key.Type, rows[offset+t.key.offset:]) ^ flip, offset})
	}
	byKey := func(a, b keyedRow) int { return cmp.Compare(a.key, b.key) }
	if !slices.IsSortedFunc(r.order, byKey) {
		slices.SortFunc(r.order, byKey)
		r.sorted[i] = r.sorted[i][:0]
		for _, row := range r.order {
			r.sorted[i] = append(r.sorted[i], rows[row.offset:][:t.rowBytes]...)
		}
		r.tables[i] = r.sorted[i]
	}
	for k := 1; k < len(r.order); k++ {
		switch key := r.order[k].key; {
		case key != r.order[k-1].key:
		case flip != 0:
			return fmt.Errorf("sent two rows of %s with the %s %d", t.Name, t.Key, int64(key^flip))
		default:
			return fmt.Errorf("sent two rows of %s with the %s %d", t.Name, t.Key, key)
		}
	}
	return nil
}
