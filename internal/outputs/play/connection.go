package play

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/lsd/lsd/internal/outputs/view"
	"github.com/lsd/lsd/pkg/fault"
)

const (
	// maxRequestBytes is the size of a page's message. A longer one ends the connection.
	maxRequestBytes = 64 << 10
	// waitingRequests is how many requests may wait for the game. After that, a page's inputs wait too.
	waitingRequests = 256
	// A page gets at most one message in each updateInterval, and while the run plays its time bar
	// in each detailInterval.
	updateInterval = 6 * time.Millisecond
	detailInterval = 250 * time.Millisecond
)

// connection is the socket of one page. It gets a message only after it has asked for more, so nothing piles up
// on the way to a slow one.
type connection struct {
	game    *game
	socket  *websocket.Conn
	more    chan struct{}
	answers chan answer
}

func (s *server) serveSocket(w http.ResponseWriter, r *http.Request) {
	select {
	case s.pages <- struct{}{}:
		defer func() { <-s.pages }()
	default:
		http.Error(w, "Too many pages are open.", http.StatusServiceUnavailable)
		return
	}
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	socket.SetReadLimit(maxRequestBytes)
	c := &connection{game: s.game, socket: socket, more: make(chan struct{}, 1), answers: make(chan answer, 4)}
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	go func() {
		_ = c.write(ctx)      // whatever the error is, the page has gone
		_ = socket.CloseNow() // which ends the reading too
	}()
	c.read(s.ctx)
}

// read takes the page's requests until it has gone. Inputs go straight to the controls, so that the
// next step has them. Other requests wait in a queue while the game is busy.
func (c *connection) read(ctx context.Context) {
	joined := false
	for {
		_, text, err := c.socket.Read(ctx)
		if err != nil {
			break
		}
		r := request{from: c}
		switch err = json.Unmarshal(text, &r); {
		case err != nil:
			err = fault.New(fault.Usage, "the request is not understood")
		case r.Op == "more":
			select {
			case c.more <- struct{}{}:
			default:
			}
		case r.Op == "hold":
			err = c.game.controls.set(r.Values, c)
		case r.Op == "set":
			err = c.game.controls.set(r.Values, nil)
		case r.Op == "ready" && !joined:
			joined = true
			c.pass(ctx, request{joined: 1})
		default:
			c.pass(ctx, r)
		}
		if err != nil {
			c.refuse(r.Op, err)
		}
	}
	c.game.controls.release(c)
	c.pass(ctx, request{Op: "contacts", Wanted: false, from: c})
	if joined {
		c.pass(ctx, request{joined: -1})
	}
}

func (c *connection) pass(ctx context.Context, r request) {
	select {
	case c.game.requests <- r:
	case <-ctx.Done():
	}
}

// tell queues an answer. A page that has left several unread gets no more.
func (c *connection) tell(a answer) {
	select {
	case c.answers <- a:
	default:
	}
}

func (c *connection) write(ctx context.Context) error {
	var follower view.Follower
	var detailed time.Time
	var pending *answer
	for {
		began := time.Now()
		s, outdated := c.game.status.read()
		s.Answer = pending
		text, err := json.Marshal(s)
		if err != nil {
			return err
		}
		details := !s.Playing || began.Sub(detailed) > detailInterval
		if details {
			detailed = began
		}
		message, err := c.game.live.Next(&follower, s.shown, text, details)
		if err != nil {
			return err
		}
		if err := c.socket.Write(ctx, websocket.MessageBinary, message); err != nil {
			return err
		}
		select {
		case <-c.more:
		case <-ctx.Done():
			return ctx.Err()
		}
		time.Sleep(updateInterval - time.Since(began))
		pending = nil
		select {
		case a := <-c.answers:
			pending = &a
		case <-outdated:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
