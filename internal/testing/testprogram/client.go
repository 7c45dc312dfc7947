// Package testprogram is a client of docs/program-protocol.md, and a program that uses it, so that
// tests need no other language. It shares no code with lsd's side of the protocol. A test binary
// becomes the program by calling [Main].
package testprogram

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// Client is a program's end of the pipes. It exits the process when lsd has gone.
type Client struct {
	Dt     float64
	Params map[string]string
	// The inputs of the current step.
	Values  []float64
	Edges   []byte
	Packets []Packet
	// Save and Restore answer an S and an R.
	Save    func() []byte
	Restore func(tick int64, state []byte)

	in   *bufio.Reader
	out  *bufio.Writer
	pipe io.Closer
	body []byte
	lsd  *exec.Cmd // in live mode
}

// Packet is one packet of a command.
type Packet struct {
	Command uint32
	Data    []byte
}

// Connect opens the pipes that lsd has given the process, or else starts `lsd record` with the
// arguments. It reads lsd's hello, and sends nothing.
func Connect(recordArgs ...string) *Client {
	c := &Client{Params: map[string]string{}}
	var in io.Reader
	var out io.WriteCloser
	var readFD, writeFD uintptr
	if _, err := fmt.Sscanf(os.Getenv("LSD_PIPES"), "%d,%d", &readFD, &writeFD); err == nil {
		in, out = os.NewFile(readFD, "in"), os.NewFile(writeFD, "out")
	} else {
		c.lsd = exec.Command("lsd", append([]string{"record"}, recordArgs...)...)
		c.lsd.Stderr = os.Stderr
		in, out = must(c.lsd.StdoutPipe()), must(c.lsd.StdinPipe())
		check(c.lsd.Start())
	}
	c.in, c.out, c.pipe = bufio.NewReader(in), bufio.NewWriter(out), out
	_, body := c.receive()
	hello := bytes.NewReader(body[len("LSDP")+2:])
	c.Dt = read[float64](hello)
	for range read[uint32](hello) {
		name := string(readBlob(hello))
		c.Params[name] = string(readBlob(hello))
	}
	return c
}

// Live reports whether the program has started lsd.
func (c *Client) Live() bool { return c.lsd != nil }

// Declare sends the hello and the declarations, which have the given number of channels.
func (c *Client) Declare(declarations any, channels int) {
	c.Send('H', []byte("LSDP"), uint16(1))
	c.Send('D', must(json.Marshal(declarations)))
	c.Values, c.Edges = make([]float64, channels), make([]byte, channels)
}

// Send queues a message. A string among the parts becomes a text, and anything else is packed as
// encoding/binary does it.
func (c *Client) Send(kind byte, parts ...any) {
	body := Pack(parts...)
	c.Raw(Pack(uint32(len(body)), kind))
	c.Raw(body)
}

// Raw queues bytes as they are.
func (c *Client) Raw(data []byte) { _, _ = c.out.Write(data) } // the next read finds out that lsd has gone

// Flush sends what is queued.
func (c *Client) Flush() { _ = c.out.Flush() }

// Pack packs the parts of a message, as [Client.Send] does.
func Pack(parts ...any) (body []byte) {
	for _, part := range parts {
		if text, ok := part.(string); ok {
			body = append(binary.LittleEndian.AppendUint32(body, uint32(len(text))), text...)
		} else {
			body = must(binary.Append(body, binary.LittleEndian, part))
		}
	}
	return body
}

// Next sends what is queued, and waits for the inputs of the next step. It returns false once the
// run is over.
func (c *Client) Next() bool {
	for {
		c.Flush()
		switch kind, body := c.receive(); kind {
		case 'S':
			c.Send('S', c.Save())
		case 'R':
			c.Restore(int64(binary.LittleEndian.Uint64(body)), body[8:])
		case 'I':
			c.readInputs(bytes.NewReader(body))
			return true
		default:
			return false
		}
	}
}

func (c *Client) readInputs(body *bytes.Reader) {
	check(binary.Read(body, binary.LittleEndian, c.Values))
	check(binary.Read(body, binary.LittleEndian, c.Edges))
	c.Packets = nil
	for range read[uint32](body) {
		c.Packets = append(c.Packets, Packet{read[uint32](body), readBlob(body)})
	}
}

// Exit sends what is queued and ends the process. In live mode its status is lsd's.
func (c *Client) Exit(status int) {
	c.Flush()
	if c.Live() {
		_ = c.pipe.Close()
		_ = c.lsd.Wait()
		status = c.lsd.ProcessState.ExitCode()
	}
	os.Exit(status)
}

func (c *Client) receive() (kind byte, body []byte) {
	var header [5]byte
	if _, err := io.ReadFull(c.in, header[:]); err != nil {
		c.Exit(1)
	}
	c.body = append(c.body[:0], make([]byte, binary.LittleEndian.Uint32(header[:]))...)
	must(io.ReadFull(c.in, c.body))
	return header[4], c.body
}

func read[T any](r io.Reader) (value T) {
	check(binary.Read(r, binary.LittleEndian, &value))
	return value
}

func readBlob(r io.Reader) []byte {
	data := make([]byte, read[uint32](r))
	must(io.ReadFull(r, data))
	return data
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
