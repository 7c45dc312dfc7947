package main

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/rollback"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/systems"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

// lsd runs a command line, and returns its exit status and all that it printed.
func lsd(t *testing.T, registry runtime.Registry, args ...string) (int, string) {
	var out strings.Builder
	status := cli.Run(t.Context(), registry, args, &out, &out)
	return status, out.String()
}

// quick returns the settings of a match that is played fast.
func quick(t *testing.T, seed uint64) peer {
	return peer{seed: seed, ticks: 180, speed: 20, folder: t.TempDir(), news: io.Discard}
}

func expectOneTrace(t *testing.T, folder string) {
	t.Helper()
	if !bytes.Equal(read(t, folder+"/peer0.lsdt"), read(t, folder+"/peer1.lsdt")) {
		t.Error("the peers wrote different traces")
	}
}

func TestAMatchEndsAsARunWithNoNetworkDoes(t *testing.T) {
	for seed := range uint64(3) {
		p := quick(t, seed)
		stats, err := match(t.Context(), p)
		check(t, err)
		// Both bots change their input in the same ticks, and whichever peer gets there first predicts wrongly.
		if stats[0].Rollbacks+stats[1].Rollbacks == 0 {
			t.Error("nobody rolled back")
		}
		expectOneTrace(t, p.folder)

		plain := load(t)
		for tick := range p.ticks {
			for _, s := range append(bot(0, seed, tick), bot(1, seed, tick)...) {
				plain.Set(tick, s.Seat, s.Action, s.Value)
			}
		}
		want := plain.To(p.ticks).Hashes().State.String()
		if status, out := lsd(t, registry(false), "replay", p.folder+"/peer0.lsdt"); status != 0 || !strings.Contains(out, want) {
			t.Errorf("seed %d: exit status %d, want 0 and the state_hash %s:\n%s", seed, status, want, out)
		}
	}
}

func TestTheStockToolNamesThePlantedDesync(t *testing.T) {
	p := quick(t, 1)
	var news strings.Builder
	p.lowDetail, p.news = true, &news
	_, err := match(t.Context(), p)
	var desync *rollback.Desync
	if !errors.As(err, &desync) {
		t.Fatalf("the match ended with %v", err)
	}
	firstBurst, _, _ := strings.Cut(news.String(), ": burst")
	status, out := lsd(t, systems.Builtin(), "diff", p.folder+"/peer0.lsdt", p.folder+"/peer1.lsdt")
	if status != 1 || !strings.Contains(out, "diverge at "+firstBurst+"\n") || !strings.Contains(out, "shard@7") {
		t.Errorf("exit status %d, want 1, %s and the eighth shard:\n%s", status, firstBurst, out)
	}
	for _, verb := range []string{"describe", "replay"} {
		if _, out := lsd(t, registry(false), verb, p.folder+"/peer0.lsdt"); !strings.Contains(out, desync.Error()) {
			t.Errorf("%s does not name the desync:\n%s", verb, out)
		}
	}
}

func TestAPeerJoinsByAddress(t *testing.T) {
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	defer func() { _ = conn.Close() }()
	p := quick(t, 1)
	args := []string{"-seat", "1", "-listen", "127.0.0.1:0", "-remote", conn.LocalAddr().String(), "-speed", "20", "-o", p.folder}
	joined := make(chan error, 1)
	go func() {
		err := run(t.Context(), "peer", args, io.Discard)
		if err != nil {
			_ = conn.Close() // so that the test does not wait for its packets
		}
		joined <- err
	}()
	p.conn = conn
	_, p.remote, err = conn.ReadFromUDP(make([]byte, rollback.MaxPacketBytes)) // its first packet tells its port
	if err == nil {
		_, err = p.play(t.Context())
	}
	check(t, errors.Join(err, <-joined))
	expectOneTrace(t, p.folder)
}

// A packet of another scene ends a peer's receiving, which shows whether it was listened to.
func TestOnlyTheOtherPeerIsListenedTo(t *testing.T) {
	var own, other, stranger *net.UDPConn
	for _, conn := range []**net.UDPConn{&own, &other, &stranger} {
		var err error
		*conn, err = net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		check(t, err)
		t.Cleanup(func() { _ = (*conn).Close() })
	}
	sendFrom := func(conn *net.UDPConn, seat int) {
		world := testscene.Build(t, systems.Builtin(), "members: [{id: scene, objects: [{oid: a}]}]").Load(t, 1).World
		session, err := rollback.New(world, rollback.Config{Peers: 2, Local: seat, Transmit: func(_ int, packet []byte) {
			_, err := conn.WriteTo(packet, own.LocalAddr())
			check(t, err)
		}})
		check(t, err)
		_, err = session.Advance()
		check(t, err)
	}
	sendFrom(stranger, 0)
	sendFrom(other, 1)
	p := quick(t, 1)
	p.conn, p.remote = own, other.LocalAddr().(*net.UDPAddr)
	if _, err := p.play(t.Context()); !errors.Is(err, rollback.ErrOtherScene) || !strings.Contains(err.Error(), "peer 1") {
		t.Errorf("the match ended with %v", err)
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		"match -speed 0": "-speed", "match -ticks 0": "-ticks", "match now": `"now"`, "peer": "-listen and -remote",
		"match -o " + os.DevNull + "/traces": "traces", "peer -listen 127.0.0.1:0 -remote :7001": "sends from",
	} {
		args := strings.Fields(line)
		if err := run(t.Context(), args[0], args[1:], io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want a mention of %s", line, err, want)
		}
	}
}

func TestThePageQuotesThisGame(t *testing.T) {
	unindented := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\t"), nil) }
	source := unindented(bytes.Join([][]byte{read(t, "rules.go"), read(t, "peer.go"), read(t, "scene.yaml")}, nil))
	snippets := regexp.MustCompile("(?s)```(?:go|yaml)\n(.*?)```").FindAllSubmatch(read(t, "../../docs/games.md"), -1)
	if len(snippets) == 0 {
		t.Error("the page has no code")
	}
	for _, snippet := range snippets {
		if !bytes.Contains(source, unindented(snippet[1])) {
			t.Errorf("the example does not have:\n%s", snippet[1])
		}
	}
}
