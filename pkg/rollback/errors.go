package rollback

import (
	"fmt"

	"github.com/lsd/lsd/pkg/fault"
)

type sentinel string

func (s sentinel) Error() string { return string(s) }

// Test for these with [errors.Is].
const (
	// ErrFinished ends a match that a peer has finished, and whose every tick all peers agree on.
	ErrFinished = sentinel("the match is finished")
	// ErrTimeout ends a match in which a peer has been silent for [Config.Timeout].
	ErrTimeout = sentinel("a peer has timed out")
	// ErrOtherScene refuses a packet from a peer whose scene, systems or versions are not ours.
	ErrOtherScene = sentinel("the peer plays another scene")
)

// Desync ends a match in which two peers got different states from the same inputs. Find it with [errors.As].
type Desync struct {
	Tick int64 // the first that differs, which is the last of every peer's trace
	Peer int   // the first whose state is not ours
}

// Error names the tick and the peer.
func (d *Desync) Error() string {
	return fmt.Sprintf("desync: tick %d is not the same on peer %d", d.Tick, d.Peer)
}

func errPacket(format string, args ...any) *fault.Error {
	return fault.New(fault.Usage, "a packet is refused: %w", fmt.Errorf(format, args...)).Hintf("it changed nothing, so the match can go on")
}
