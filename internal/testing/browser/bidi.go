package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// object is a JSON object of the protocol.
type object = map[string]any

// conn is a WebDriver BiDi connection. It has one command under way at a time, and takes in events while it waits for the answer.
type conn struct {
	socket     *websocket.Conn
	messages   chan message // closed when the connection is
	lastID     int
	complaints []string
	requests   []string
}

// message is the answer to a command, or an event.
type message struct {
	ID             int
	Result         json.RawMessage
	Error, Message string

	Method string
	Params struct {
		Level, Text string
		Navigation  string
		Request     struct{ URL string }
	}
}

func dial(t *testing.T, port string) *conn {
	t.Helper()
	socket, _, err := websocket.Dial(t.Context(), "ws://127.0.0.1:"+port+"/session", nil) //nolint:bodyclose // the library closes it
	check(t, err)
	socket.SetReadLimit(-1) // screenshots are large
	t.Cleanup(func() { _ = socket.CloseNow() })
	c := &conn{socket: socket, messages: make(chan message)}
	closed := make(chan struct{})
	t.Cleanup(func() { close(closed) })
	go c.receive(closed)
	return c
}

// receive reads for call, which could not give up on a read of its own without closing the socket.
func (c *conn) receive(closed <-chan struct{}) {
	defer close(c.messages)
	for {
		var m message
		if wsjson.Read(context.Background(), c.socket, &m) != nil {
			return
		}
		select {
		case c.messages <- m:
		case <-closed:
			return
		}
	}
}

func (c *conn) call(method string, params object, timeout time.Duration) (json.RawMessage, error) {
	ctx, stop := context.WithTimeout(context.Background(), timeout)
	defer stop()
	c.lastID++
	if err := wsjson.Write(ctx, c.socket, object{"id": c.lastID, "method": method, "params": params}); err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	for {
		var m message
		var open bool
		select {
		case m, open = <-c.messages:
		case <-ctx.Done():
			return nil, fmt.Errorf("%s: %w", method, ctx.Err())
		}
		switch {
		case !open:
			return nil, fmt.Errorf("%s: the browser has hung up", method)
		case m.ID != 0 && m.ID != c.lastID: // a late answer to a command that was given up
		case m.Error != "":
			return nil, fmt.Errorf("%s: %s: %s", method, m.Error, m.Message)
		case m.ID == c.lastID:
			return m.Result, nil
		case m.Method == "log.entryAdded" && m.Params.Level == "error":
			c.complaints = append(c.complaints, m.Params.Text)
		case m.Method == "network.beforeRequestSent" && m.Params.Navigation == "" && !strings.HasPrefix(m.Params.Request.URL, "data:"):
			c.requests = append(c.requests, m.Params.Request.URL)
		}
	}
}
