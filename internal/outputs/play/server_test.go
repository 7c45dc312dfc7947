package play_test

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/lsd/lsd/internal/testing/playclient"
)

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t)
	own, err := url.Parse(s.URL)
	must(t, err)
	if own.Hostname() != "127.0.0.1" || len(own.Query().Get("token")) < 26 || strings.Contains(playclient.Start(t).URL, own.RawQuery) {
		t.Errorf("the address is %s", s.URL)
	}
	token := "?" + own.RawQuery
	for _, c := range []struct {
		path, host, origin string
		want               int
	}{
		{"/play" + token, "", "", 200},
		{"/play" + token, "localhost:" + own.Port(), "http://localhost:" + own.Port(), 200},
		{"/play", "", "", 403},
		{"/play" + token + "A", "", "", 403},
		{"/play" + token, "example.test:" + own.Port(), "", 403},
		{"/play" + token, "", "http://example.test", 403},
		{"/socket" + token, "", "http://" + own.Host, 101},
		{"/socket", "", "http://" + own.Host, 403},
		{"/socket" + token, "", "null", 403},
		{"/socket" + token, "", "https://" + own.Host, 403},
		{"/socket" + token, "example.test", "http://example.test", 403},
		{"/scene.yaml" + token, "", "", 404},
		{"/play/../scene.yaml" + token, "", "", 404},
	} {
		r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+own.Host+c.path, nil)
		must(t, err)
		r.Host = c.host
		if strings.HasPrefix(c.path, "/socket") {
			r.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="}}
		}
		if c.origin != "" {
			r.Header.Set("Origin", c.origin)
		}
		reply, err := http.DefaultTransport.RoundTrip(r)
		must(t, err)
		if reply.StatusCode != c.want {
			t.Errorf("%+v gets %s", c, reply.Status)
		}
		if c.want == http.StatusOK {
			page, _ := io.ReadAll(reply.Body)
			if !strings.Contains(string(page), "connect-src ws://"+strings.TrimSuffix(r.Host, own.Host)) {
				t.Errorf("%+v gets a page that cannot connect", c)
			}
		}
		must(t, reply.Body.Close())
	}
	if taken := playclient.Run(t, "play", "--no-open", "--port", own.Port()); taken.Status != 2 || !strings.Contains(taken.Text, "--port") {
		t.Errorf("a port that is taken gets %d: %s", taken.Status, taken.Text)
	}
}

func TestBadRequestsAreRefusedAndChangeNothing(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t)
	p := s.Connect(t)
	walkRight(p, 2)
	for _, request := range []string{
		``, `null`, `[]`, `{`, `{"op": 1}`, `{"op": "fly"}`, `{"joined": 1}`, "\xff",
		`{"op": "hold", "values": {"move_x": 1, "fly": 1}}`, `{"op": "set", "values": {"move_x": 1e999}}`, `{"op": "hold", "values": {"connected": 0}}`,
		`{"op": "play", "tick": -1}`, `{"op": "step", "tick": 0.5}`, `{"op": "speed", "speed": 0}`, `{"op": "speed", "speed": 1e300}`,
	} {
		if answer := p.Ask("%s", request); answer.Problem == nil {
			t.Errorf("%s gets %+v", request, answer)
		}
	}
	p.Step(1)
	expectAt(t, p, 0, "ball", 3, 0.2, 0)

	// The server may hang up before all of this is written.
	_ = p.Socket.Write(t.Context(), websocket.MessageText, []byte(`{"op": "step", "name": "`+strings.Repeat("x", 70_000)+`"}`))
	if _, _, err := p.Socket.Read(t.Context()); err == nil || s.Connect(t).Last() != 3 {
		t.Errorf("a request that is too long gets %v", err)
	}
}

func TestPagesAreLimited(t *testing.T) {
	inProject(t, walk)
	s := playclient.Start(t)
	for range 16 {
		s.Connect(t)
	}
	_, reply, err := websocket.Dial(t.Context(), s.SocketURL(), nil) //nolint:bodyclose // the library closes it
	if err == nil || reply.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("one more page gets %v", err)
	}
}
