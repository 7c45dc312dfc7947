package rollback

import (
	"fmt"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// packetsPerFrame is how many packets one peer gets at a time, if that much is waiting for it.
const packetsPerFrame = 8

// network turns packets that may be lost, repeated and reordered into streams of messages that are not.
// In every frame it sends all that a peer has not acknowledged, so a lost packet costs one frame and no round trip.
type network struct {
	local        int
	match, scene uint64
	actions      []state.Action

	mu     sync.Mutex // receive may be called from any goroutine
	links  []*link    // to the other peers, in order
	stream []byte     // the end of our stream, which some peer may still lack
	start  int64      // the offset of stream[0]
	inputs int64      // how many our whole stream has
	frame  int64
}

// link is what is known of one other peer.
type link struct {
	peer         int
	acknowledged int64 // the bytes of our stream that it has
	received     int64 // the bytes of its stream that we have

	partial        []byte   // the start of a message whose end has yet to arrive
	unread         messages // since the last frame; finished stays set once it has arrived
	inputs, hashes int64    // how many its stream has had

	heard  bool
	latest packetHeader // of its newest packet
	silent int64        // our frames since it last showed that it hears us, or since its first packet
}

func newNetwork(w *runtime.World, c *Config) (*network, error) {
	// A trace's header has the scene and its files, and every system's version, fields, actions and commands.
	scene := xxh3.New()
	if _, err := trace.NewWriter(scene, trace.Header{Schema: w.Schema(), Bundle: w.Bundle()}); err != nil {
		return nil, err
	}
	n := &network{local: c.Local, match: xxh3.HashString(fmt.Sprint(c.Peers, " ", c.Match)), scene: scene.Sum64(), actions: w.Schema().Actions}
	for peer := range c.Peers {
		if peer != c.Local {
			n.links = append(n.links, &link{peer: peer})
		}
	}
	return n, nil
}

// write appends a message to our stream.
func (n *network) write(message []byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.stream = appendBlob(n.stream, message)
	if message[0] == kindInput {
		n.inputs++
	}
}

// receive takes in a packet. If it returns an error, nothing has changed.
func (n *network) receive(packet []byte) error {
	h, piece, err := parsePacket(packet)
	if err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	i := slices.IndexFunc(n.links, func(l *link) bool { return l.peer == int(h.From) })
	switch {
	case h.Match != n.match:
		return errPacket("it is of another match").Hintf("give every peer the same Match and Peers")
	case h.Scene != n.scene:
		return errPacket("peer %d: %w", h.From, ErrOtherScene).Hintf("every peer needs the same files, overrides, systems and versions")
	case i < 0 || int(h.To) != n.local:
		return errPacket("it is from peer %d to peer %d, and this is peer %d", h.From, h.To, n.local).Hintf("give each peer its own Local, and check where Transmit sends")
	case h.Received > n.start+int64(len(n.stream)):
		return errPacket("peer %d acknowledges what was never sent", h.From).Hintf("it may be left from an earlier match; give each its own Match")
	}
	l := n.links[i]
	// A piece that starts past a gap is dropped. It comes again with what fills the gap.
	if known := l.received - h.Offset; known >= 0 && known < int64(len(piece)) {
		if err := n.extend(l, piece[known:]); err != nil {
			return err
		}
	}
	l.acknowledged = max(l.acknowledged, h.Received)
	if !l.heard || h.Frame > l.latest.Frame {
		if !l.heard || h.Received > 0 { // else the link may work in one direction only
			l.silent = 0
		}
		l.heard, l.latest = true, h
	}
	return nil
}

// extend reads the next bytes of a peer's stream.
func (n *network) extend(l *link, next []byte) error {
	m, rest, err := parseMessages(append(l.partial, next...), l.peer, n.actions)
	if err != nil {
		return err
	}
	inputs, hashes := l.inputs+int64(len(m.inputs)), l.hashes+int64(len(m.hashes))
	switch {
	case l.unread.finished && len(m.inputs) > 0, m.finished && inputs == 0:
		return errPacket("peer %d finishes out of turn", l.peer)
	case inputs > n.inputs+2*maxWindow || hashes > min(inputs, n.inputs):
		return errPacket("peer %d is further ahead than our input lets it be", l.peer)
	}
	l.partial, l.inputs, l.hashes = rest, inputs, hashes
	l.received += int64(len(next))
	l.unread.add(m)
	return nil
}

// arrival is the news of one peer in one frame.
type arrival struct {
	messages
	peer            int
	upToDate        bool  // it has all of our stream
	silent          int64 // frames
	tick, advantage int64 // as it last told us
}

// beginFrame appends what has arrived from each peer since the last call.
func (n *network) beginFrame(arrivals []arrival) []arrival {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.frame++
	for _, l := range n.links {
		arrivals = append(arrivals, arrival{
			messages: l.unread, peer: l.peer, upToDate: l.acknowledged == n.start+int64(len(n.stream)),
			silent: l.silent, tick: l.latest.Tick, advantage: l.latest.Advantage,
		})
		l.unread.inputs, l.unread.hashes = nil, nil
		l.silent++
	}
	return arrivals
}

// outgoing is a packet, and the peer that it is for.
type outgoing struct {
	peer   int
	packet []byte
}

// endFrame returns this frame's packets, in the memory of an earlier result. Every peer gets at least one.
func (n *network) endFrame(tick int64, out []outgoing) []outgoing {
	n.mu.Lock()
	defer n.mu.Unlock()
	out = out[:0]
	oldest := n.start + int64(len(n.stream))
	for _, l := range n.links {
		oldest = min(oldest, l.acknowledged)
		h := packetHeader{
			Protocol: protocol, From: uint8(n.local), To: uint8(l.peer), Match: n.match, Scene: n.scene,
			Frame: n.frame, Tick: tick, Advantage: tick - l.latest.Tick, Received: l.received, Offset: l.acknowledged,
		}
		waiting := n.stream[l.acknowledged-n.start:]
		for count := 0; count == 0 || count < packetsPerFrame && len(waiting) > 0; count++ {
			size := min(len(waiting), pieceBytes)
			out = slices.Grow(out, 1)[:len(out)+1]
			last := &out[len(out)-1]
			last.peer, last.packet = l.peer, appendPacket(last.packet[:0], h, waiting[:size])
			waiting = waiting[size:]
			h.Offset += int64(size)
		}
	}
	n.stream, n.start = n.stream[oldest-n.start:], oldest
	return out
}
