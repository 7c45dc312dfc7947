package play

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/lsd/lsd/internal/outputs/view"
	"github.com/lsd/lsd/pkg/fault"
)

// maxPages is how many pages may be connected at once.
const maxPages = 16

// server answers two paths, the page and its socket, and only on loopback.
type server struct {
	game     *game
	listener net.Listener
	http     *http.Server
	hosts    []string // the values of Host that name this server
	token    string
	url      string
	pages    chan struct{}   // holds one item for each connected page
	ctx      context.Context // ends the pages' connections
	cancel   context.CancelFunc
}

func listen(port int, g *game) (*server, error) {
	listener, err := net.Listen("tcp4", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fault.New(fault.IO, "cannot listen on port %d: %w", port, err).Hintf("choose another with --port, or leave that out for any free one")
	}
	s := &server{game: g, listener: listener, token: rand.Text(), pages: make(chan struct{}, maxPages)}
	port = listener.Addr().(*net.TCPAddr).Port
	s.hosts = []string{fmt.Sprintf("127.0.0.1:%d", port), fmt.Sprintf("localhost:%d", port)}
	s.url = "http://" + s.hosts[0] + "/play?token=" + s.token
	if port == 80 { // a browser leaves the default port out
		s.hosts = append(s.hosts, "127.0.0.1", "localhost")
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.http = &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	return s, nil
}

func (s *server) serve() {
	_ = s.http.Serve(s.listener) // it returns when the server is closed
}

func (s *server) close() {
	s.cancel()
	_ = s.http.Close() // its only error is that of the listener, which may be closed already
	s.listener.Close()
}

// ServeHTTP refuses another Host, which is how a site reaches loopback through its own DNS name, and
// another Origin, which is how a browser names a site that makes a request.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	isForeign := func(origin string) bool { return origin != "http://"+r.Host }
	switch {
	case !slices.Contains(s.hosts, r.Host) || slices.ContainsFunc(r.Header.Values("Origin"), isForeign):
		http.Error(w, "This server answers only its own page, at "+s.hosts[0]+".", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
		http.Error(w, "The token is missing or wrong. Open the address that the command printed.", http.StatusForbidden)
	case r.Method != http.MethodGet:
		http.Error(w, "Only GET is answered.", http.StatusMethodNotAllowed)
	case r.URL.Path == "/play":
		s.servePage(w, r)
	case r.URL.Path == "/socket":
		s.serveSocket(w, r)
	default:
		http.NotFound(w, r)
	}
}

func (s *server) servePage(w http.ResponseWriter, r *http.Request) {
	page, err := view.LivePage("ws://" + r.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(w, page)
}
