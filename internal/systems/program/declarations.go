package program

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lsd/lsd/internal/expr"
	"github.com/lsd/lsd/pkg/scene"
)

// restoreMode says how a program goes back in time.
type restoreMode string

const (
	byRestart   restoreMode = "restart"
	byFields    restoreMode = "fields"
	bySavestate restoreMode = "savestate"
)

// declarations are the body of a D message.
type declarations struct {
	Restore  restoreMode   `json:"restore"`
	Params   []paramDecl   `json:"params"`
	Objects  []objectDecl  `json:"objects"`
	Fields   []fieldDecl   `json:"fields"`
	Tables   []tableDecl   `json:"tables"`
	Actions  []actionDecl  `json:"actions"`
	Commands []commandDecl `json:"commands"`
	Events   []string      `json:"events"`

	// The rest is worked out from the above.
	fixedBytes   int // what the fields take at the start of a tick
	channels     []channel
	fieldsByName map[string][]*fieldDecl // several fields of different objects may share a name
}

type paramDecl struct {
	Name    string `json:"name"`
	Default string `json:"default,omitempty"`
}

// look says how an object, a shape or a table's rows are drawn.
type look struct {
	Mesh  string    `json:"mesh"`
	Scale []float64 `json:"scale"`
	Color []float64 `json:"color"`
}

type objectDecl struct {
	OID string `json:"oid"`
	look
	Shapes []shapeDecl `json:"shapes"`
}

type shapeDecl struct {
	look
	Position []float64 `json:"position"`
	Rotation []float64 `json:"rotation"`
}

type commandDecl struct {
	Name string `json:"name"`
	Seat int    `json:"seat"`
}

// parseDeclarations reads and checks the body of a D message.
func parseDeclarations(body []byte) (*declarations, error) {
	if !utf8.Valid(body) {
		return nil, errors.New("they are not UTF-8")
	}
	d := &declarations{}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(d); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "their top"), wrong.Value)
		}
		return nil, errors.New(strings.Replace(strings.TrimPrefix(err.Error(), "json: "), "unknown field", "unknown key", 1))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("something follows their JSON")
	}
	d.Restore = cmp.Or(d.Restore, byRestart)
	if !slices.Contains([]restoreMode{byRestart, byFields, bySavestate}, d.Restore) {
		return nil, fmt.Errorf("restore: expected restart, fields or savestate, found %q", d.Restore)
	}
	checks := []func() error{d.checkCounts, d.checkParams, d.checkObjects, d.layOutFields, d.layOutTables, d.listChannels, d.checkNames}
	for _, check := range checks {
		if err := check(); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *declarations) checkCounts() error {
	for i, count := range []int{len(d.Params), len(d.Fields), len(d.Tables), len(d.Actions), len(d.Commands), len(d.Events)} {
		if count > maxNames {
			what := []string{"parameters", "fields", "tables", "actions", "commands", "events"}[i]
			return fmt.Errorf("%d %s are %w of %d", count, what, errPastLimit, maxNames)
		}
	}
	return nil
}

func (d *declarations) checkParams() error {
	for _, p := range d.Params {
		if p.Name == "" || p.Name == timeoutParam {
			return fmt.Errorf("a parameter cannot be named %q", p.Name)
		}
	}
	return nil
}

func (d *declarations) checkObjects() error {
	seen := make(map[string]bool, len(d.Objects))
	for _, o := range d.Objects {
		if o.OID == "" || seen[o.OID] {
			return fmt.Errorf("the oid %q is empty or repeated", o.OID)
		}
		seen[o.OID] = true
		err := o.check()
		for _, shape := range o.Shapes {
			err = cmp.Or(err, shape.check(), checkLength("position", shape.Position, 3), checkLength("rotation", shape.Rotation, 4))
		}
		if err != nil {
			return fmt.Errorf("object %q: %w", o.OID, err)
		}
	}
	return nil
}

func (l look) check() error {
	if slices.ContainsFunc(l.Color, func(c float64) bool { return c < 0 || c > 1 }) {
		return fmt.Errorf("color: expected numbers from 0 to 1, found %v", l.Color)
	}
	return cmp.Or(checkLength("scale", l.Scale, 3), checkLength("color", l.Color, 4))
}

func checkLength(key string, numbers []float64, want int) error {
	if numbers != nil && len(numbers) != want {
		return fmt.Errorf("%s: expected %d numbers, found %d", key, want, len(numbers))
	}
	return nil
}

// checkNames checks the commands and the events. Fields, tables and events share one set of names.
func (d *declarations) checkNames() error {
	for i, c := range d.Commands {
		if err := cmp.Or(checkName(c.Name), checkSeat(c.Seat)); err != nil {
			return fmt.Errorf("command %q: %w", c.Name, err)
		}
		if slices.Contains(d.Commands[:i], c) {
			return fmt.Errorf("the command %s of seat %d is declared twice", c.Name, c.Seat)
		}
	}
	taken := map[string]bool{}
	for _, f := range d.Fields {
		taken[f.Name] = true
	}
	others := slices.Clone(d.Events)
	for _, t := range d.Tables {
		others = append(others, t.Name)
	}
	for _, name := range others {
		if err := checkName(name); err != nil {
			return fmt.Errorf("table or event %q: %w", name, err)
		}
		if taken[name] {
			return fmt.Errorf("the name %s is given twice among the fields, tables and events", name)
		}
		taken[name] = true
	}
	if taken[savedField] {
		return fmt.Errorf("the name %s is lsd's own", savedField)
	}
	return nil
}

func checkName(name string) error {
	if !expr.ValidName(name) {
		return errors.New("a name is lower-case letters, digits and _, and starts with a letter")
	}
	return nil
}

func checkSubsystem(name string) error {
	if err := checkName(name); name != "" && err != nil {
		return fmt.Errorf("system %q: %w", name, err)
	}
	return nil
}

func checkSeat(seat int) error {
	if seat < 0 || seat > scene.MaxSeat {
		return fmt.Errorf("there is no seat %d; seats count from 0", seat)
	}
	return nil
}
