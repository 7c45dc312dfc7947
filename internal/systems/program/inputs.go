package program

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
)

// The bits that follow a button's value.
const (
	pressedBit  = 1
	releasedBit = 2
)

// packet is one packet of one of the declared commands.
type packet struct {
	command int
	data    string
}

type packetPayload struct {
	Seat int32  `lsd:"seat" min:"0"`
	Data string `lsd:"data" label:"The packet's bytes, in base64"`
}

// inputs gathers what the world gives a program in a step.
type inputs struct {
	decl    *declarations
	actions []*runtime.Action // by channel
	values  []float64         // by channel, as last sent

	packets     []packet
	packetsTick int64 // the tick whose step they are for; those of a step that the program sat out are dropped

	differing []runtime.DifferingOffer
}

func declareInputs(l *runtime.Loader, d *declarations) *inputs {
	in := &inputs{decl: d, values: make([]float64, len(d.channels))}
	for i := range d.channels {
		in.actions = append(in.actions, d.channels[i].declare(l))
	}
	declared := map[string]bool{}
	for _, c := range d.Commands {
		if !declared[c.Name] {
			runtime.Command(l, c.Name, func(_ *runtime.View, p packetPayload) (runtime.Commit, error) { return in.prepare(c.Name, p) })
		}
		declared[c.Name] = true
	}
	return in
}

func (in *inputs) prepare(name string, p packetPayload) (runtime.Commit, error) {
	command := slices.Index(in.decl.Commands, commandDecl{Name: name, Seat: int(p.Seat)})
	if command < 0 {
		return nil, fault.New(fault.Usage, "the program reads no %s of seat %d", name, p.Seat).Hintf("give the payload a seat that it declares")
	}
	data, err := base64.StdEncoding.DecodeString(p.Data)
	if err != nil {
		return nil, fault.New(fault.Usage, "data: expected base64: %w", err).Hintf(`write the payload as in {"seat": 0, "data": "AQI="}`)
	}
	if len(data) > maxMessageBytes {
		return nil, fault.New(fault.Limit, "a packet of %d bytes is past the limit of %d bytes", len(data), maxMessageBytes).
			Hintf("send it in parts")
	}
	return func(t *runtime.Tick) error {
		in.packets = append(in.packetsOf(t.Tick), packet{command, string(data)})
		in.packetsTick = t.Tick
		return nil
	}, nil
}

func (in *inputs) packetsOf(tick int64) []packet {
	if in.packetsTick != tick {
		return in.packets[:0]
	}
	return in.packets
}

// message returns the step's I message, in the given memory. If next is set, it is that of the step
// after this one, with an empty input: the values hold, and there are no edges and no packets.
func (in *inputs) message(memory []byte, v *runtime.View, next bool) []byte {
	message := beginMessage(memory, kindInputs)
	for i, a := range in.actions {
		in.values[i] = in.decl.channels[i].deliver(a.State(v).Value)
		message = binary.LittleEndian.AppendUint64(message, math.Float64bits(in.values[i]))
	}
	if next {
		return finishIdle(message, len(in.actions))
	}
	for _, a := range in.actions {
		var edges byte
		if a.State(v).Pressed {
			edges |= pressedBit
		}
		if a.State(v).Released {
			edges |= releasedBit
		}
		message = append(message, edges)
	}
	packets := in.packetsOf(v.Tick)
	message = binary.LittleEndian.AppendUint32(message, uint32(len(packets)))
	for _, p := range packets {
		message = appendBlob(binary.LittleEndian.AppendUint32(message, uint32(p.command)), p.data)
	}
	return finishMessage(message)
}

// finishIdle finishes an I message that has its values, with no edges and no packets.
func finishIdle(message []byte, channels int) []byte {
	message = append(message, make([]byte, channels)...)
	return finishMessage(binary.LittleEndian.AppendUint32(message, 0))
}

// differFromSent reports whether the step has an input that the last message lacked.
func (in *inputs) differFromSent(v *runtime.View) bool {
	for i, a := range in.actions {
		if now := a.State(v); now.Pressed || now.Released || in.decl.channels[i].deliver(now.Value) != in.values[i] {
			return true
		}
	}
	return len(in.packetsOf(v.Tick)) > 0
}

// compareOffers notes the offers of a step that are not what the program was given. Of several
// offers for one channel, the last counts.
func (in *inputs) compareOffers(r *reply, v *runtime.View) {
	for i, o := range r.offers {
		c := &in.decl.channels[o.channel]
		if c.deliver(o.value) != in.values[o.channel] && r.lastOffer[o.channel] == i {
			in.noteDiffering(c.seat, c.name, v.Tick-1)
		}
	}
	for _, p := range r.packets {
		if c := in.decl.Commands[p.command]; !slices.Contains(in.packetsOf(v.Tick), p) {
			in.noteDiffering(c.Seat, c.Name, v.Tick-1)
		}
	}
}

func (in *inputs) noteDiffering(seat int, name string, tick int64) {
	if !slices.ContainsFunc(in.differing, func(d runtime.DifferingOffer) bool { return d.Seat == seat && d.Name == name }) {
		in.differing = append(in.differing, runtime.DifferingOffer{Seat: seat, Name: name, Tick: tick})
	}
}
