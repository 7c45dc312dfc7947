package program

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

// timeoutParam is the one parameter of a member that is lsd's own, and is not sent to the program.
const (
	timeoutParam   = "timeout"
	defaultTimeout = 60 * time.Second
)

// settings are what a member and its scene give a program.
type settings struct {
	hello   []byte   // the whole message
	params  []string // the names of those in it
	timeout time.Duration
}

func settingsOf(m *scene.Member, rate scene.Rate) (settings, error) {
	s := settings{timeout: defaultTimeout}
	var pairs []byte
	for i := 0; m.Params != nil && i < len(m.Params.Columns); i++ {
		c := &m.Params.Columns[i]
		if c.Name != timeoutParam {
			s.params = append(s.params, c.Name)
			pairs = appendBlob(appendBlob(pairs, c.Name), paramText(c))
			continue
		}
		var err error
		s.timeout, err = parseTimeout(paramText(c))
		if err != nil {
			return s, err
		}
	}
	hello := binary.LittleEndian.AppendUint16(append(beginMessage(nil, kindHello), magic...), protocolVersion)
	hello = binary.LittleEndian.AppendUint64(hello, math.Float64bits(rate.Seconds(1)))
	hello = binary.LittleEndian.AppendUint32(hello, uint32(len(s.params)))
	s.hello = finishMessage(append(hello, pairs...))
	if len(s.hello) > headerBytes+maxMessageBytes {
		return s, fault.New(fault.Limit, "the parameters of %s are past the limit of %d bytes", m.ID, maxMessageBytes).
			Hintf("give the program the name of a file instead")
	}
	return s, nil
}

// paramText returns a parameter as the protocol spells it.
func paramText(c *scene.Column) string {
	switch c.Type {
	case scene.TypeText:
		return c.Text(0)
	case scene.TypeNumber, scene.TypeBool:
		return string(c.JSON(0, nil))
	default: // only a forged trace has another type
		return ""
	}
}

// parseTimeout reads a duration, or a number of seconds.
func parseTimeout(text string) (time.Duration, error) {
	timeout, err := time.ParseDuration(text)
	if seconds, numberErr := strconv.ParseFloat(text, 64); numberErr == nil && seconds > 0 {
		const century = 3e9 // in seconds; a longer time would overflow
		timeout, err = time.Duration(min(seconds, century)*float64(time.Second)), nil
	}
	if err != nil || timeout <= 0 {
		return 0, fault.New(fault.Scene, "%s: expected a time above 0, found %q", timeoutParam, text).Hintf("write it as in timeout: 90s")
	}
	return timeout, nil
}

// checkParams refuses a parameter that is given, and that the program does not read.
func (s settings) checkParams(member string, d *declarations) error {
	known := []string{timeoutParam}
	for _, p := range d.Params {
		known = append(known, p.Name)
	}
	var faults fault.List
	for _, name := range s.params {
		if !slices.Contains(known, name) {
			faults.Add(fault.New(fault.Scene, "the program %s has no parameter %q", member, name).Suggest(name, known))
		}
	}
	return faults.Err()
}
