package program

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

type actionDecl struct {
	Name string           `json:"name"`
	Kind state.ActionKind `json:"kind"`
	Seat int              `json:"seat"`
	Size *int             `json:"size"`
	Low  []float64        `json:"low"`
	High []float64        `json:"high"`
}

// channel is one scalar of a declared action, which is one action of the world.
type channel struct {
	seat      int
	name      string
	kind      state.ActionKind
	low, high float64 // infinite where there is no bound
}

// The bits that follow a button's value.
const (
	pressedBit  = 1
	releasedBit = 2
)

// listChannels checks the actions, and lists their channels.
func (d *declarations) listChannels() error {
	for _, a := range d.Actions {
		if err := cmp.Or(checkName(a.Name), checkSeat(a.Seat), d.addChannels(a)); err != nil {
			return fmt.Errorf("action %q: %w", a.Name, err)
		}
	}
	return nil
}

func (d *declarations) addChannels(a actionDecl) error {
	size := 1
	if a.Size != nil {
		size = *a.Size
	}
	fits := func(bounds []float64) bool { return len(bounds) <= 1 || len(bounds) == size }
	switch {
	case a.Kind != state.Axis && a.Kind != state.Button:
		return fmt.Errorf("kind: expected axis or button, found %q", a.Kind)
	case a.Kind == state.Button && (a.Size != nil || a.Low != nil || a.High != nil):
		return errors.New("only an axis has a size, a low and a high")
	case size < 0 || !fits(a.Low) || !fits(a.High):
		return fmt.Errorf("its size is %d, with %d numbers for low and %d for high", size, len(a.Low), len(a.High))
	case size > maxNames-len(d.channels):
		return fmt.Errorf("the channels are past the limit of %d", maxNames)
	}
	for i := range size {
		c := channel{seat: a.Seat, name: a.Name, kind: a.Kind, low: boundAt(a.Low, i, math.Inf(-1)), high: boundAt(a.High, i, math.Inf(1))}
		if a.Size != nil {
			c.name += "_" + strconv.Itoa(i)
		}
		if c.low > c.high {
			return fmt.Errorf("its low of %v is above its high of %v", c.low, c.high)
		}
		if slices.ContainsFunc(d.channels, func(other channel) bool { return other.seat == c.seat && other.name == c.name }) {
			return fmt.Errorf("%s of seat %d is declared twice", c.name, c.seat)
		}
		d.channels = append(d.channels, c)
	}
	return nil
}

// boundAt returns one side's bound of a channel, or the infinity that stands for none. JSON has no
// infinity, so a program writes the largest float in its place.
func boundAt(bounds []float64, i int, none float64) float64 {
	if len(bounds) == 0 || bounds[i%len(bounds)] == math.Copysign(math.MaxFloat64, none) {
		return none
	}
	return bounds[i%len(bounds)]
}

// deliver returns a value as the program gets it: 0 or 1 for a button, and clamped for an axis.
func (c *channel) deliver(value float64) float64 {
	if c.kind == state.Button && value != 0 {
		return 1
	}
	return min(max(value, c.low), c.high)
}

// declare declares the channel's action. An axis with one bound gets another for random inputs: the
// usual −1 or 1, but at least 1 away from the first.
func (c *channel) declare(l *runtime.Loader) *runtime.Action {
	if c.kind == state.Button {
		l.Button(c.seat, c.name)
		return l.Action(c.seat, c.name)
	}
	axis := state.Action{Seat: c.seat, Name: c.name, Low: c.low, High: c.high}
	switch noLow, noHigh := math.IsInf(c.low, 0), math.IsInf(c.high, 0); {
	case noLow && noHigh:
		axis.Low, axis.High = 0, 0
	case noLow:
		axis.Low = min(c.high-1, -1)
	case noHigh:
		axis.High = max(c.low+1, 1)
	}
	l.DeclareAxis(axis)
	return l.Action(c.seat, c.name)
}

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
		const countBytes = 4
		return finishMessage(append(message, make([]byte, len(in.actions)+countBytes)...))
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
