package scene

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lsd/lsd/internal/base/hostfs"
	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// MaxSeat is the highest seat number; it keeps a seat in an int32.
const MaxSeat = math.MaxInt32

// Inputs is an authored table of what seats do and which commands are sent.
// Its action columns can be interpreted only after systems have declared their actions; see
// [Inputs.Cues].
type Inputs struct {
	data    *Data // tick, time, seat, command and payload, in the file's order
	place   string
	actions []inputColumn
}

type inputRow struct {
	Tick    Opt[int64]   `lsd:"tick" min:"0" max:"4398046511104"`
	Time    Opt[Seconds] `lsd:"time" min:"0" max:"9e9" unit:"s"`
	Seat    int32        `lsd:"seat" min:"0"`
	Command string       `lsd:"command"`
}

// inputColumn is a column that may be an action. Its error is reported only if it is one.
type inputColumn struct {
	name string
	table.Cells[float64]
	err     error
	rawText table.Cells[string] // the cells as text, if they are neither numbers nor booleans
}

// Cue is one new value of an action, or one command, at a tick.
type Cue struct {
	Tick    int64
	Seat    int
	Action  string // empty for a command
	Value   float64
	Command string
	Payload string
	Row     int // for [Inputs.Place]
}

// ReadInputs reads an inputs table from a file.
func ReadInputs(path string) (*Inputs, error) {
	t, err := table.OpenLenient(hostfs.FS{}, filepath.ToSlash(path))
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return readInputs(t, t.Name())
}

// readInputs reads an inputs table. place is used for faults about the table as a whole.
func readInputs(t *table.Table, place string) (*Inputs, error) {
	if t.Rows()*len(t.Names()) > maxInputCells {
		return nil, exceeded("cells in an inputs table", maxInputCells).At(place).Hintf("remove the columns that are no actions, and the rows that change nothing")
	}
	dr, err := readDraft(Table[inputRow]("inputs").schema, t, "")
	if err != nil {
		return nil, err
	}
	timed := !dr.incomplete[0] && !dr.incomplete[1]
	if timed && t.Rows() > 0 && dr.columns[0].Set == nil && dr.columns[1].Set == nil {
		dr.faults.Add(fault.New(fault.Scene, "the inputs have neither a tick nor a time column").At(place).Hintf("add one that says when each row takes effect"))
		timed = false
	}
	payloads, err := t.JSON(table.ColumnQuery{Name: "payload"})
	dr.faults.Add(err)
	for _, row := range dr.rows {
		if timed && dr.has(0, row) == dr.has(1, row) {
			found := "neither"
			if dr.has(0, row) {
				found = "both"
			}
			dr.fail(int(row), fault.New(fault.Scene, "expected a tick or a time, found %s", found).Hintf("give exactly one of them"))
		}
		if payloads.Set != nil && payloads.Set[row] && !dr.has(3, row) && !dr.incomplete[3] {
			dr.fail(int(row), fault.New(fault.Scene, "there is a payload and no command").Hintf("name the command, or remove the payload"))
		}
	}
	in := &Inputs{place: place}
	in.data, err = dr.finish("inputs", nil)
	if err != nil {
		return nil, err
	}
	if payloads.Set == nil {
		payloads.Values = []string{""}
	}
	in.data.Columns = append(in.data.Columns, Column{Name: "payload", Type: TypeText, Texts: payloads.Values})
	for _, name := range slices.Sorted(slices.Values(t.Unread())) {
		in.actions = append(in.actions, readAction(t, name))
	}
	return in, nil
}

// readAction reads a column of numbers, or else of true and false.
func readAction(t *table.Table, name string) inputColumn {
	numbers, err := t.Numbers(table.ColumnQuery{Name: name})
	if err == nil {
		return inputColumn{name: name, Cells: numbers}
	}
	bools, boolErr := t.Bools(table.ColumnQuery{Name: name})
	if boolErr != nil {
		spelled, textErr := t.Texts(table.ColumnQuery{Name: name})
		if textErr != nil {
			spelled = table.Cells[string]{Values: []string{"(unreadable)"}}
		}
		return inputColumn{name: name, err: err, rawText: spelled}
	}
	numbers = table.Cells[float64]{Values: make([]float64, t.Rows()), Set: bools.Set}
	for row, down := range bools.Values {
		if down {
			numbers.Values[row] = 1
		}
	}
	return inputColumn{name: name, Cells: numbers}
}

// Place returns where a cue was authored.
func (in *Inputs) Place(c Cue) string { return in.data.origin.places.At(c.Row) }

// Cues returns the table's values and commands in the order in which they take effect,
// given the names of each seat's actions. A column that is not an action gives a warning.
// A value for a seat that nothing reads is an error.
func (in *Inputs) Cues(rate Rate, seats map[int][]string) (cues []Cue, warnings []*fault.Error, err error) {
	var faults fault.List
	var known, unread []string
	for _, seat := range slices.Sorted(maps.Keys(seats)) {
		known = append(known, seats[seat]...)
	}
	var columns []inputColumn
	for _, c := range in.actions {
		if joined := strings.ReplaceAll(c.name, " ", "_"); slices.Contains(known, joined) {
			c.name = joined
		}
		if slices.Contains(known, c.name) || len(seats) == 0 && c.err == nil {
			faults.Add(c.err)
			if c.err == nil {
				columns = append(columns, c)
			}
		} else {
			unread = append(unread, c.name)
		}
	}
	seat, command, payload := in.data.Column("seat"), in.data.Column("command"), in.data.Column("payload")
	for _, cue := range in.cuesInTimeOrder(rate) {
		cue.Seat = int(seat.Int(cue.Row))
		for _, c := range columns {
			switch {
			case !c.Set[cue.Row]:
			case slices.Contains(seats[cue.Seat], c.name):
				cues = append(cues, Cue{Tick: cue.Tick, Seat: cue.Seat, Action: c.name, Value: c.Values[cue.Row], Row: cue.Row})
			case c.Values[cue.Row] != 0 || seats[cue.Seat] == nil:
				faults.Add(unreadSeat(cue.Seat, c.name, seats).At(in.Place(cue)))
			}
		}
		cue.Command = command.Text(cue.Row)
		cue.Payload = payload.Text(cue.Row)
		if cue.Command != "" {
			cues = append(cues, cue)
		}
	}
	if err := faults.Err(); err != nil {
		return nil, nil, err
	}
	return cues, warnOfUnread(in.place, unread, func(name string) *fault.Error { return unreadWarning(in.place, name, known) }), nil
}

// cuesInTimeOrder returns one cue per row, with only its Tick and Row set. They are sorted
// by time, and then by the file's order.
func (in *Inputs) cuesInTimeOrder(rate Rate) []Cue {
	ticks, times := in.data.Column("tick"), in.data.Column("time")
	cues, exact := make([]Cue, in.data.Rows), make([]float64, in.data.Rows)
	for row := range cues {
		if ticks.Has(row) {
			cues[row] = Cue{Tick: ticks.Int(row), Row: row}
			exact[row] = float64(ticks.Int(row))
			continue
		}
		seconds := times.Numbers(row)[0]
		nanos := time.Duration(math.Round(seconds * float64(time.Second)))
		cues[row] = Cue{Tick: min(rate.Ceil(nanos), MaxTicks), Row: row}
		exact[row] = rate.Ticks(Seconds(seconds))
	}
	slices.SortStableFunc(cues, func(a, b Cue) int {
		return cmp.Or(cmp.Compare(a.Tick, b.Tick), cmp.Compare(exact[a.Row], exact[b.Row]))
	})
	return cues
}

func unreadSeat(seat int, action string, seats map[int][]string) *fault.Error {
	e := fault.New(fault.Scene, "nothing reads %s of seat %d", action, seat)
	if len(seats) == 0 {
		return e.Hintf("the scene has no seats; add a member such as {actors: [{oid: …, seat: 0}]}")
	}
	return e.Hintf("`lsd describe` lists each seat's actions; the seats are %s", fmt.Sprint(slices.Sorted(maps.Keys(seats))))
}
