package program

import (
	"errors"
	"unsafe"

	"github.com/lsd/lsd/pkg/runtime"
)

// savedField is the unhashed table that holds what a restore needs beside the program's fields.
const savedField = "program_state"

// savedRow is a row of that table. The first row is a header, and a savestate's bytes fill the others.
type savedRow struct {
	Steps  int64 // the program's own tick, which lags the world's after a pause or before a window
	Status int64
	Length int64 // of the savestate, in bytes
	Spare  int64 // four words to a row keep the largest savestate within the limit on rows
}

const savedRowBytes = int(unsafe.Sizeof(savedRow{}))

// The values of savedRow.Status.
const (
	notSaved  = iota // no capture was asked for at this tick
	saved            // the savestate follows
	savedLast        // the program had closed, so it could not be asked, and there is nothing to play
)

// savedState is the table, for a program that can be restored.
type savedState struct {
	mode  restoreMode
	table runtime.Table[savedRow]
}

func declareSavedState(l *runtime.Loader, mode restoreMode) savedState {
	s := savedState{mode: mode}
	if mode != byRestart {
		s.table = runtime.NewTable[savedRow](l, savedField, runtime.Unhashed(), runtime.Tags(`lsd:",hidden"`))
	}
	return s
}

// noteSteps starts the table afresh after a step, so that it never holds an older tick's savestate.
func (s savedState) noteSteps(t *runtime.Tick, steps int64) {
	if s.mode != byRestart {
		s.put(t, savedRow{Steps: steps}, nil)
	}
}

func (s savedState) put(t *runtime.Tick, header savedRow, savestate []byte) {
	header.Length = int64(len(savestate))
	s.table.Resize(t, 1) // so that the padding of the last row is zero
	s.table.Resize(t, 1+(len(savestate)+savedRowBytes-1)/savedRowBytes)
	rows := s.table.Write(t, 0, s.table.Len())
	rows[0] = header
	copy(bytesOf(rows[1:]), savestate)
}

// get returns the table's contents, or false if they are not what put writes.
func (s savedState) get() (header savedRow, savestate []byte, ok bool) {
	rows := s.table.Read()
	if len(rows) == 0 || rows[0].Steps < 0 || rows[0].Length < 0 || rows[0].Length > int64(len(bytesOf(rows[1:]))) {
		return savedRow{}, nil, false
	}
	return rows[0], bytesOf(rows[1:])[:rows[0].Length], true
}

func bytesOf(rows []savedRow) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*savedRowBytes)
}

// save puts the program's savestate in the table, if it has one and that is not there yet.
func (p *player) save(t *runtime.Tick) {
	if p.saved.mode != bySavestate || p.err != nil {
		return
	}
	c := p.session
	header, _, _ := p.saved.get()
	switch {
	case header.Status != notSaved:
	case p.closed || c.steps != header.Steps: // in the second case, another program closed in the step that this one took
		header.Status = savedLast
		p.saved.put(t, header, nil)
	case !c.over:
		var savestate []byte
		savestate, p.err = c.savestate(t.Context())
		if p.err == nil {
			header.Status = saved
			p.saved.put(t, header, savestate)
		}
	}
}

// restore brings the process to the state that the world now holds for it.
func (p *player) restore(v *runtime.View) error {
	p.closed, p.ended, p.err, p.idleUntil = false, false, nil, 0
	p.inputs.packets = p.inputs.packets[:0]
	if p.session.ahead {
		p.session.kill()
	}
	if p.saved.mode == byRestart { // the runtime asks it for nothing but the start of play
		if p.session.fresh && !p.session.over {
			return nil
		}
		return p.restart(v.Context())
	}
	header, savestate, ok := p.saved.get()
	appendState := p.fields.appendTo
	switch {
	case !ok || p.saved.mode == bySavestate && header.Status != saved && header.Status != savedLast:
		return errors.New("the capture does not hold the program's state; take it with World.Capture")
	case header.Status == savedLast:
		p.session.kill()
		p.closed, p.ended = true, true
		return nil
	case p.saved.mode == bySavestate:
		appendState = func(message []byte) []byte { return append(message, savestate...) }
	}
	if p.session.over {
		if err := p.restart(v.Context()); err != nil {
			return err
		}
	}
	return p.session.restore(v.Context(), header.Steps, appendState)
}
