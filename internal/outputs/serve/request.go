package serve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

type request struct {
	Op      string                            `json:"op"`
	Env     int                               `json:"env"`
	Ticks   *int64                            `json:"ticks"`
	Seats   map[string]map[string]actionValue `json:"seats"`
	Observe *observeKeys                      `json:"observe"`
	Name    string                            `json:"name"`
	Payload json.RawMessage                   `json:"payload"`
	Capture *int64                            `json:"capture"`
	Set     overrides                         `json:"set"`
	Seed    *int64                            `json:"seed"`
	layoutKeys
	renderKeys
	observeKeys // an observe request may give these keys at the top level, instead of under "observe"
}

// tickCount returns the key ticks, which is 1 by default.
func (r *request) tickCount() int64 {
	if r.Ticks == nil {
		return 1
	}
	return *r.Ticks
}

// observeKeys says what a request observes.
type observeKeys struct {
	Objects  names `json:"objects"` // globs
	Fields   names `json:"fields"`
	World    names `json:"world"` // fields that do not belong to an object
	Events   bool  `json:"events"`
	Readouts bool  `json:"readouts"`
}

func (w *observeKeys) ofObjects() bool { return w.Objects != nil || w.Fields != nil }
func (w *observeKeys) ofOthers() bool  { return w.World != nil || w.Events || w.Readouts }

// names is one text or a list of them.
type names []string

func (n *names) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		*n = names{""}
		return json.Unmarshal(text, &(*n)[0])
	}
	return json.Unmarshal(text, (*[]string)(n))
}

// actionValue is an action's value: a number, or true or false.
type actionValue float64

func (r *actionValue) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "true":
		text = []byte("1")
	case "false":
		text = []byte("0")
	}
	value, err := strconv.ParseFloat(string(text), 64)
	*r = actionValue(value)
	if err != nil {
		return fault.New(fault.Usage, "an action's value: expected a finite number, true or false, found %s", text).Hintf(example)
	}
	return nil
}

// call is a request with its world and its reply. A rejected request gets its reply while it is parsed.
type call struct {
	request
	env   *env
	reply []byte
}

// exclusive reports whether the call changes state that all worlds share, so that it must run alone.
func (c *call) exclusive() bool { return c.Op == "capture" || c.Op == "release" || c.Op == "layout" }

func ops() []string {
	return []string{"step", "command", "observe", "reset", "capture", "restore", "release", "describe", "render", "layout"}
}

func (s *Session) parse(text []byte) (c call) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&c.request)
	var mistyped *json.UnmarshalTypeError
	switch {
	case errors.As(err, &mistyped):
		key := strings.NewReplacer("renderKeys.", "", "observeKeys.", "", "layoutKeys.", "").Replace(mistyped.Field) // embedded, so no part of the JSON
		err = fault.New(fault.Usage, "%s cannot be a JSON %s", cmp.Or(key, "a request"), mistyped.Value).Hintf(example)
	case errors.As(err, new(*fault.Error)): // from a key's own UnmarshalJSON
	case err != nil:
		err = fault.New(fault.Usage, "not a request: %s", strings.TrimPrefix(err.Error(), "json: ")).Hintf("%s", exampleOf(c.Op))
	case decoder.InputOffset() < int64(len(text)):
		err = fault.New(fault.Usage, "there is more on the line after the request").Hintf("send one request a line, or an array of them")
	default:
		err = c.check(len(s.envs))
	}
	if err != nil {
		c.reply = errorReply(err)
	} else {
		c.env = s.envs[c.Env]
	}
	return c
}

const example = `a request is one line such as {"op": "step", "ticks": 1, "seats": {"0": {"move_x": 1}}}`

func exampleOf(op string) string {
	if op == "render" {
		return `its keys are as in {"op": "render", "aov": "depth", "size": "84x84", "camera": "auto", "format": "raw"}`
	}
	return example
}

func (r *request) check(envs int) error {
	if !slices.Contains(ops(), r.Op) {
		return fault.New(fault.Usage, "there is no op %q", r.Op).Suggest(r.Op, ops())
	}
	if r.Env < 0 || r.Env >= envs {
		return fault.New(fault.Usage, "env: expected a number from 0 to %d, found %d", envs-1, r.Env).Hintf("start the server with --envs for more")
	}
	takesCapture := r.Op == "restore" || r.Op == "release"
	for _, key := range []struct {
		name                 string
		given, takes, needed bool
	}{
		{"ticks", r.Ticks != nil, r.Op == "step" || r.Op == "layout", false}, {"seats", r.Seats != nil, r.Op == "step", false},
		{"name", r.Name != "", r.Op == "command", true}, {"payload", r.Payload != nil, r.Op == "command", false},
		{"capture", r.Capture != nil, takesCapture, true},
		{"key of observe", r.ofObjects() || r.ofOthers(), r.Op == "observe" && r.Observe == nil, false},
		{"set", r.Set != nil, r.Op == "reset", false}, {"seed", r.Seed != nil, r.Op == "reset", false},
		{"key of layout", r.ofLayout(), r.Op == "layout", false},
		{"key of render", r.given(), r.Op == "render", false},
	} {
		if key.given && !key.takes {
			return fault.New(fault.Usage, "the op %s takes no %s here", r.Op, key.name).Hintf("leave it out")
		}
		if key.takes && key.needed && !key.given {
			return fault.New(fault.Usage, "the op %s needs a %s", r.Op, key.name).Hintf("add the key")
		}
	}
	if r.Seed != nil && *r.Seed < 0 {
		return fault.New(fault.Usage, "seed: expected a whole number from 0, found %d", *r.Seed).Hintf("leave out the sign")
	}
	if r.Op == "observe" && r.Observe == nil {
		r.Observe = &r.observeKeys
	}
	if r.Op == "render" {
		return r.applyDefaults()
	}
	return nil
}

// samples returns the request's input samples, sorted by seat and then action.
func (r *request) samples() ([]state.Sample, error) {
	var samples []state.Sample
	for _, key := range slices.Sorted(maps.Keys(r.Seats)) {
		seat, err := strconv.Atoi(key)
		if err != nil || strconv.Itoa(seat) != key {
			return nil, fault.New(fault.Usage, "seats: expected a seat's number as the key, found %q", key).Hintf(example)
		}
		for _, action := range slices.Sorted(maps.Keys(r.Seats[key])) {
			// Actions are in lower case, and a robot's joints, which they are named after, need not be.
			samples = append(samples, state.Sample{Seat: seat, Action: strings.ToLower(action), Value: float64(r.Seats[key][action])})
		}
	}
	slices.SortStableFunc(samples, func(a, b state.Sample) int {
		return cmp.Or(cmp.Compare(a.Seat, b.Seat), cmp.Compare(a.Action, b.Action))
	})
	return samples, nil
}
