package rollback

import (
	"bytes"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/scene"
)

// MaxPacketBytes is the size of the largest packet. It fits in a UDP datagram on any IPv6 path.
const MaxPacketBytes = 1200

const (
	magic         = "LSDR"
	protocol      = 1
	checksumBytes = 8
	headerBytes   = 3 + 7*8 // of a packetHeader
	// pieceBytes is how much of a stream fits in a packet.
	pieceBytes = MaxPacketBytes - len(magic) - headerBytes - checksumBytes
)

// packetHeader follows the magic number, in little-endian order. After it come a piece of the
// sender's stream of messages, and the XXH3 of everything before that checksum.
type packetHeader struct {
	Protocol, From, To uint8
	Match, Scene       uint64 // hashes

	Frame     int64 // how often the sender has advanced, which tells a late packet from a new one
	Tick      int64 // the sender's present tick
	Advantage int64 // that tick, less the latest that it has heard of from the receiver

	Received int64 // how many bytes the sender has of the receiver's stream
	Offset   int64 // where the piece starts in the sender's stream
}

func appendPacket(b []byte, h packetHeader, piece []byte) []byte {
	start := len(b)
	b = append(b, magic...)
	b, _ = binary.Append(b, binary.LittleEndian, h) // it fails only for a type of no fixed size
	b = append(b, piece...)
	return binary.LittleEndian.AppendUint64(b, xxh3.Hash(b[start:]))
}

func parsePacket(packet []byte) (h packetHeader, piece []byte, err error) {
	if !bytes.HasPrefix(packet, []byte(magic)) || len(packet) == len(magic) {
		return h, nil, errPacket("it is not of a rollback session")
	}
	if version := packet[len(magic)]; version != protocol {
		return h, nil, errPacket("it has protocol %d, and this program speaks %d", version, protocol).Hintf("build every peer with the same release of lsd")
	}
	end := len(packet) - checksumBytes
	if end < len(magic)+headerBytes || len(packet) > MaxPacketBytes || xxh3.Hash(packet[:end]) != binary.LittleEndian.Uint64(packet[end:]) {
		return h, nil, errPacket("its %d bytes are damaged or cut short", len(packet)).Hintf("if all are, read them into a buffer of rollback.MaxPacketBytes")
	}
	if _, err := binary.Decode(packet[len(magic):end], binary.LittleEndian, &h); err != nil {
		return h, nil, errPacket("%w", err)
	}
	if min(h.Frame, h.Tick, h.Received, h.Offset) < 0 || max(h.Tick, h.Advantage) > scene.MaxTicks || h.Advantage < -scene.MaxTicks {
		return h, nil, errPacket("a number in it is out of range")
	}
	return h, packet[len(magic)+headerBytes : end], nil
}
