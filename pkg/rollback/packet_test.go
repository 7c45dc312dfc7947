package rollback_test

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/rollback"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/state"
)

// headerEnd is where a packet's piece of the stream starts.
const headerEnd = 4 + 3 + 7*8

func tinyScene(t testing.TB, version int, firstName string) testscene.Scene {
	game := rules(nil)
	game.Version = version
	return testscene.Build(t, runtime.Registry{}.With(game), `
members:
- {id: scene, objects: [{oid: a, name: `+firstName+`}, {oid: b}, {oid: c}, {oid: d}]}
- {id: rules, scored: [{oid: a}, {oid: b}, {oid: c}, {oid: d}]}`)
}

// firstPacket returns the first packet that a peer sends.
func firstPacket(t testing.TB, s testscene.Scene, c rollback.Config) (first []byte) {
	c.Transmit = func(_ int, packet []byte) {
		if first == nil {
			first = slices.Clone(packet)
		}
	}
	session, err := rollback.New(s.Load(t, 1).World, c)
	must(t, err)
	_, err = session.Advance()
	must(t, err)
	return first
}

func sealed(parts ...[]byte) []byte {
	packet := slices.Concat(parts...)
	return binary.LittleEndian.AppendUint64(packet, xxh3.Hash(packet))
}

func TestForeignAndDamagedPacketsChangeNothing(t *testing.T) {
	s := tinyScene(t, 1, "A")
	m := newMatch(t, 1, rough, alike(s, 2), nil)
	m.script = func(peer int, tick int64) state.Input {
		walks := func(s state.Sample) bool { return s.Action == "move_x" } // this scene has no character
		return state.Input{Samples: slices.DeleteFunc(randomScript(1)(peer, tick).Samples, walks)}
	}
	second := rollback.Config{Peers: 2, Local: 1}
	for _, other := range []testscene.Scene{tinyScene(t, 1, "B"), tinyScene(t, 2, "A")} {
		if err := m.peers[0].Receive(firstPacket(t, other, second)); !errors.Is(err, rollback.ErrOtherScene) {
			t.Errorf("another scene gives %v", err)
		}
	}
	good := firstPacket(t, s, second)
	header, nan := good[:headerEnd], []byte{0, 0, 0, 0, 0, 0, 0xf8, 0x7f}
	bad := map[string][]byte{
		"another match":         firstPacket(t, s, rollback.Config{Peers: 2, Local: 1, Match: "rematch"}),
		"more peers":            firstPacket(t, s, rollback.Config{Peers: 3, Local: 1}),
		"our own":               firstPacket(t, s, rollback.Config{Peers: 2}),
		"an unknown message":    sealed(header, []byte{1, 'X'}),
		"another's seat":        sealed(header, []byte{11, 'I', 1, 0}, make([]byte, 8)),
		"a NaN":                 sealed(header, []byte{11, 'I', 1, 3}, nan),
		"a hash without input":  sealed(header, []byte{9, 'H'}, nan),
		"input after a finish":  sealed(header, []byte{2, 'I', 0, 1, 'F', 2, 'I', 0}),
		"a finish before input": sealed(header, []byte{1, 'F'}),
		"half a command":        sealed(header, []byte{4, 'I', 0, 1, 'x'}),
		"a false receipt":       sealed(header[:headerEnd-16], []byte{99}, make([]byte, 15)),
	}
	for name, packet := range bad {
		if m.peers[0].Receive(packet) == nil {
			t.Errorf("a packet was taken: %s", name)
		}
	}
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		if m.peers[0].Receive(flipped) == nil || m.peers[0].Receive(good[:i]) == nil {
			t.Errorf("a packet was taken that is changed or cut at byte %d", i)
		}
	}
	m.play()
	m.expectPlain(s)
}

// FuzzReceive gives packets the right checksum, so that they reach the parser and then the world.
func FuzzReceive(f *testing.F) {
	s := tinyScene(f, 1, "A")
	header := firstPacket(f, s, rollback.Config{Peers: 2, Local: 1})[:headerEnd]
	const numbers = headerEnd - 5*8
	f.Add(header[numbers:], []byte{2, 'I', 0, 11, 'I', 1, 3, 0, 0, 0, 0, 0, 0, 0xf0, 0x3f, 1, 'F'})
	f.Add(header[numbers:], []byte("\x02I\x00\x09I\x00\x05reset\x00\x09H12345678"))
	f.Add(header[numbers:], []byte("\x10I\x00\x0arules.note\x02{}\x01F"))
	f.Fuzz(func(t *testing.T, counters, stream []byte) {
		session, err := rollback.New(s.Load(t, 1).World, rollback.Config{Peers: 2, Transmit: func(int, []byte) {}})
		must(t, err)
		for range 4 {
			_ = session.Receive(stream) // any answer will do
			_ = session.Receive(sealed(header[:numbers], counters, stream))
			var desync *rollback.Desync
			var failure *state.Failure
			_, err := session.Advance()
			if err != nil && !errors.As(err, &desync) && !errors.As(err, &failure) {
				t.Fatal(err)
			}
		}
		must(t, session.Close())
	})
}
