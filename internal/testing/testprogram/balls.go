package testprogram

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
)

// declarations are those of the program. Its objects are not in the order of their oids.
const declarations = `{
	"restore": %q,
	"params": [{"name": "gain", "default": "5"}, {"name": "length"}, {"name": "restore"}, {"name": "fault"}, {"name": "at"}, {"name": "note"}],
	"objects": [
		{"oid": "red", "mesh": "sphere", "scale": [0.2, 0.2, 0.2], "color": [1, 0, 0, 1]},
		{"oid": "blue", "shapes": [{"mesh": "capsule", "position": [0, 0, 1]}, {"mesh": "box"}]}
	],
	"fields": [
		{"name": "position", "type": "float64", "shape": [3], "first": 0, "count": 2, "system": "movement"},
		{"name": "velocity", "type": "float64", "shape": [3], "first": 0, "count": 2, "unit": "m/s"},
		{"name": "presses", "type": "int32"},
		{"name": "grid", "type": "float32", "shape": [5, 4]},
		{"name": "constant", "type": "uint8"}
	],
	"tables": [{"name": "units", "key": "id", "system": "combat", "mesh": "cylinder", "columns": [
		{"name": "id", "type": "int16"}, {"name": "position", "type": "int32", "shape": [2], "step": 0.25}
	]}],
	"actions": [{"name": "push", "kind": "axis", "low": [-2], "high": [2]}, {"name": "fire", "kind": "button"}, {"name": "quit", "kind": "button"}],
	"commands": [{"name": "order", "seat": 0}],
	"events": ["fired"]
}`

// The channels of the declarations.
const (
	push = iota
	fire
	quit
	channels
)

// fixedState is the fields of the declarations, in their order.
type fixedState struct {
	Position, Velocity [2][3]float64
	Presses            int32
	Grid               [5][4]float32
	Constant           uint8
}

type unit struct {
	ID       int16
	Position [2]int32
}

// balls is the program. Each step, in this order:
//
//   - red's velocity in x grows by gain × push × dt, and each ball moves by its velocity × dt. Red
//     starts at rest at the origin, and blue at (0, 1, 0) with 1 m/s in z;
//   - a press of fire counts in presses, and is the event fired, about red and blue;
//   - grid[4][3] is the number of the tick;
//   - every unit moves 0.25 in x. Then each byte of a packet adds a unit with that signed id at the
//     front of the table, or removes the unit if it is there.
//
// It closes in place of the step after its length, or of one in which quit is pressed.
type balls struct {
	*Client
	fixedState
	units []unit
	tick  int64

	hidden float64 // no restore brings it back
}

// setting returns a parameter. The environment variable BALLS_NAME stands for an edit of the code:
// it changes the default.
func (b *balls) setting(name, variable, fallback string) string {
	return cmp.Or(b.Params[name], os.Getenv("BALLS_"+variable), fallback)
}

// Main runs the program and exits. Its arguments are those for `lsd record`, which it starts unless
// lsd has started it. In live mode it offers a push of 1 from tick 2 on, and a packet at tick 3.
func Main() {
	if os.Getenv("BALLS_FAULT") == "sleep" { // see leaveChild
		sleep()
	}
	b := &balls{Client: Connect(os.Args[1:]...)}
	b.Position[1][1], b.Velocity[1][2], b.Constant = 1, 1, 7
	b.Save = func() []byte { return Pack(b.tick, b.state()) }
	b.Restore = b.restore
	fault, at := b.setting("fault", "FAULT", ""), must(strconv.ParseInt(b.setting("at", "AT", "3"), 10, 64))
	length := must(strconv.ParseInt(b.setting("length", "LENGTH", "-1"), 10, 64))
	gain := must(strconv.ParseFloat(b.setting("gain", "GAIN", "5"), 64))
	if note, given := b.Params["note"]; given {
		fmt.Printf("note %s, dt %v\n", note, b.Dt)
	}
	b.failBeforeHello(fault)
	b.Declare(json.RawMessage(fmt.Sprintf(declarations, b.setting("restore", "RESTORE", "restart"))), channels)
	for {
		if b.tick == at {
			b.fail(fault)
		}
		b.Send('T', b.state())
		if !b.Next() {
			break
		}
		if b.tick == length || b.Edges[quit]&1 != 0 && fault != "no_quit" {
			b.failAtEnd(fault)
			b.Send('C')
			b.Exit(exitStatus(fault))
		}
		b.offer()
		if fault == "frozen" {
			b.tick++
		} else {
			b.step(gain)
		}
		b.useHiddenState(fault, at)
		if fault == "random" && b.tick >= at {
			b.Position[0][2] = rand.Float64()
		}
	}
	b.failAtEnd(fault)
	b.Exit(exitStatus(fault))
}

// useHiddenState makes a claim to be restorable false. The fault counter counts steps outside the
// fields. The fault latch remembers that a tick has passed, which shows only 5 ticks later.
func (b *balls) useHiddenState(fault string, at int64) {
	if fault == "counter" || fault == "latch" && b.tick == at && b.hidden == 0 {
		b.hidden++
	}
	if fault == "counter" || fault == "latch" && b.tick == at+5 {
		b.Position[1][0] = b.hidden
	}
}

// offer sends what a live player does in this step, and in live mode takes that as the inputs.
func (b *balls) offer() {
	if !b.Live() && os.Getenv("BALLS_OFFERS") == "" {
		return
	}
	var value float64
	var packets []Packet
	if b.tick >= 2 {
		value = 1
	}
	if b.tick == 3 {
		packets = []Packet{{Data: []byte{9}}}
		b.Send('P', uint32(0), packets[0].Data)
	}
	b.Send('O', uint32(push), value)
	if b.Live() {
		b.Values[push], b.Packets = value, packets
	}
}

func (b *balls) step(gain float64) {
	b.tick++
	b.Velocity[0][0] += float64(float64(gain*b.Values[push]) * b.Dt)
	for i := range b.Position {
		for k := range b.Position[i] {
			b.Position[i][k] += float64(b.Velocity[i][k] * b.Dt)
		}
	}
	if b.Edges[fire]&1 != 0 {
		b.Presses++
		b.Send('V', uint32(0), int32(0), int32(1))
	}
	b.Grid[4][3] = float32(b.tick)
	for i := range b.units {
		b.units[i].Position[0]++
	}
	for _, p := range b.Packets {
		for _, id := range p.Data {
			b.toggleUnit(int16(int8(id)))
		}
	}
}

func (b *balls) toggleUnit(id int16) {
	for i, u := range b.units {
		if u.ID == id {
			b.units = append(b.units[:i], b.units[i+1:]...)
			return
		}
	}
	b.units = append([]unit{{ID: id}}, b.units...)
}

// state returns the body of a T message.
func (b *balls) state() []byte { return Pack(&b.fixedState, uint32(len(b.units)), b.units) }

func (b *balls) restore(tick int64, state []byte) {
	if b.setting("restore", "RESTORE", "") == "savestate" {
		if saved := int64(binary.LittleEndian.Uint64(state)); saved != tick {
			panic(fmt.Sprintf("the savestate of tick %d came with the tick %d", saved, tick))
		}
		state = state[8:]
	}
	b.tick = tick
	state = state[must(binary.Decode(state, binary.LittleEndian, &b.fixedState)):]
	b.units = make([]unit, binary.LittleEndian.Uint32(state))
	must(binary.Decode(state[4:], binary.LittleEndian, b.units))
}
