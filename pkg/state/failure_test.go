package state_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/state"
)

func TestFailureMessages(t *testing.T) {
	for want, f := range map[string]*state.Failure{
		`tick 8: check "floor" failed for "yard/crate"`: {Kind: state.FailedCheck, Tick: 8, Name: "floor", Member: "yard", OID: "crate"},
		`tick 0: system wind made speed NaN`:            {Kind: state.NotFinite, System: "wind", Name: "speed", Message: "NaN"},
		`tick 0: system wind panicked: boom`:            {Kind: state.Panicked, System: "wind", Message: "boom"},
		`tick 0: system wind failed: calm`:              {Kind: state.Errored, System: "wind", Message: "calm"},
	} {
		e := f.Fault()
		equal(t, "fault", []any{e.Error(), e.Code, errors.Is(e, f)}, []any{want, fault.Run, true})
	}
}

func TestSameIgnoresMessageAndStack(t *testing.T) {
	f := &state.Failure{Kind: state.Panicked, Tick: 3, System: "wind", Message: "boom", Stack: "wind.go:7"}
	var none *state.Failure
	equal(t, "same", []bool{f.Same(&state.Failure{Kind: state.Panicked, Tick: 3, System: "wind"}), none.Same(nil)}, []bool{true, true})
	equal(t, "other", []bool{f.Same(&state.Failure{Kind: state.Panicked, Tick: 4, System: "wind"}), f.Same(nil), none.Same(f)}, make([]bool, 3))
	equal(t, "JSON", string(must(json.Marshal(f))), `{"kind":"panic","tick":3,"system":"wind","message":"boom"}`)
}
