package rollback

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/lsd/lsd/pkg/state"
)

// A peer sends the same stream of messages to all the others. A message is a blob, which is a
// varint length and then that many bytes. The first of them is its kind.
const (
	// kindInput is the input of the step to the next tick. The first is for tick 0, and is empty. It has a
	// count of samples, each an index into the schema's actions and a float64, and then two blobs for each command.
	kindInput = 'I'
	// kindHash is the hash of the next confirmed tick, from tick 0.
	kindHash = 'H'
	// kindFinish says that no more inputs follow.
	kindFinish = 'F'
)

// sampleBytes is the most that the samples of one action take in an input: a tap, and a last value.
const sampleBytes = 3 * (binary.MaxVarintLen32 + 8)

// messages are what has arrived from one peer, in order.
type messages struct {
	inputs   []state.Input
	hashes   []uint64
	finished bool
}

// add appends later messages.
func (m *messages) add(more messages) {
	m.inputs = append(m.inputs, more.inputs...)
	m.hashes = append(m.hashes, more.hashes...)
	m.finished = m.finished || more.finished
}

func appendBlob(b, content []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(content))), content...)
}

// cutBlob splits off the blob that data starts with. It reports whether all of that is there.
func cutBlob(data []byte) (content, rest []byte, ok bool) {
	length, n := binary.Uvarint(data)
	if n <= 0 || length > uint64(len(data)-n) {
		return nil, data, false
	}
	return data[n:][:length], data[n:][length:], true
}

func inputMessage(in state.Input, actions []state.Action) []byte {
	b := binary.AppendUvarint([]byte{kindInput}, uint64(len(in.Samples)))
	for _, s := range in.Samples {
		action, _ := slices.BinarySearchFunc(actions, state.Action{Seat: s.Seat, Name: s.Action}, state.CompareActions)
		b = binary.AppendUvarint(b, uint64(action))
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(s.Value))
	}
	for _, c := range in.Commands {
		b = appendBlob(appendBlob(b, []byte(c.Name)), c.Payload)
	}
	return b
}

func hashMessage(hash uint64) []byte { return binary.LittleEndian.AppendUint64([]byte{kindHash}, hash) }

// parseMessages returns the whole messages at the start of a peer's stream, and the bytes after them.
func parseMessages(stream []byte, peer int, actions []state.Action) (m messages, rest []byte, err error) {
	for {
		content, rest, ok := cutBlob(stream)
		switch {
		case !ok && len(rest) > maxCommandBytes+(len(actions)+1)*sampleBytes:
			return m, nil, errPacket("peer %d sends a message that is too long", peer)
		case !ok:
			return m, rest, nil
		case len(content) == 1+8 && content[0] == kindHash:
			m.hashes = append(m.hashes, binary.LittleEndian.Uint64(content[1:]))
		case len(content) == 1 && content[0] == kindFinish:
			m.finished = true
		case len(content) > 1 && content[0] == kindInput && !m.finished:
			in, valid := parseInput(content[1:], peer, actions)
			if !valid {
				return m, nil, errPacket("peer %d sends an input that is malformed, or is not for its own seat", peer)
			}
			m.inputs = append(m.inputs, in)
		default:
			return m, nil, errPacket("peer %d sends a message that is unknown or out of place", peer)
		}
		stream = rest
	}
}

// parseInput reads a seat's input, and reports whether a step would take it. The step itself refuses
// a bad command, in the same way on every peer.
func parseInput(data []byte, seat int, actions []state.Action) (in state.Input, ok bool) {
	count, n := binary.Uvarint(data)
	if n <= 0 {
		return in, false
	}
	data = data[n:]
	for range count {
		index, n := binary.Uvarint(data)
		if n <= 0 || len(data) < n+8 || index >= uint64(len(actions)) || actions[index].Seat != seat {
			return in, false
		}
		value := math.Float64frombits(binary.LittleEndian.Uint64(data[n:]))
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return in, false
		}
		in.Samples = append(in.Samples, state.Sample{Seat: seat, Action: actions[index].Name, Value: value})
		data = data[n+8:]
	}
	commandBytes := 0
	for len(data) > 0 {
		name, rest, hasName := cutBlob(data)
		payload, rest, hasPayload := cutBlob(rest)
		commandBytes += len(name) + len(payload) + commandOverhead
		if !hasName || !hasPayload || commandBytes > maxCommandBytes {
			return in, false
		}
		in.Commands = append(in.Commands, state.Command{Name: string(name), Payload: bytes.Clone(payload)})
		data = rest
	}
	return in, true
}
