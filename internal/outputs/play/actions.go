package play

import (
	"math"

	"github.com/lsd/lsd/internal/outputs/report"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// action is an action of seat 0, with what a page needs to offer it.
type action struct {
	Name string           `json:"name"`
	Kind state.ActionKind `json:"kind"`
	// A key or a stick moves an axis from Rest towards Low or High.
	Rest float64 `json:"rest"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Stays says that the axis is a position to hold, which does not return to Rest.
	Stays bool `json:"stays"`
}

// actionsOf lists a scene's actions. An axis that declares no range gets that of the joint whose
// position it sets, or the size of the values in the scene's inputs, or else −1 to 1.
func actionsOf(p *scene.Project, schema *state.Schema) []action {
	largest, joints := largestInputs(p, schema), positionMotors(p.Bundle)
	actions := []action{}
	for _, declared := range schema.Actions {
		if declared.Seat != 0 || declared.Name == runtime.Connected {
			continue
		}
		a := action{Name: declared.Name, Kind: declared.Kind, Rest: declared.Initial, Low: declared.Low, High: declared.High}
		limits, isPosition := joints[a.Name]
		switch size := largest[a.Name]; {
		case a.Kind == state.Button:
			a.High = 1
		case a.Low < a.High:
			a.Stays = a.Rest < a.Low || a.Rest > a.High || isPosition
		case isPosition:
			a.Low, a.High, a.Stays = min(limits[0], a.Rest), max(limits[1], a.Rest), true
		case size > 0:
			a.Low, a.High = -size, size
		default:
			a.Low, a.High = a.Rest-1, a.Rest+1
		}
		actions = append(actions, a)
	}
	return actions
}

// cuesOf returns the manifest's inputs. They are not played, so their faults do not matter.
func cuesOf(p *scene.Project, schema *state.Schema) []scene.Cue {
	if p.Inputs == nil {
		return nil
	}
	cues, _, _ := p.Inputs.Cues(p.Bundle.Rate, schema.Seats())
	return cues
}

// largestInputs returns the largest magnitude that the manifest's inputs give each action of seat 0.
func largestInputs(p *scene.Project, schema *state.Schema) map[string]float64 {
	largest := map[string]float64{}
	for _, cue := range cuesOf(p, schema) {
		if cue.Seat == 0 {
			largest[cue.Action] = max(largest[cue.Action], math.Abs(cue.Value))
		}
	}
	return largest
}

// positionMotors returns the limits of the joints whose position an action of seat 0 sets, by action.
// A joint with no limits gets half a turn, or as many metres, either way.
func positionMotors(b *scene.Bundle) map[string][2]float64 {
	motors := map[string][2]float64{}
	for _, m := range b.Members {
		joints := m.Table("joints")
		for row := 0; joints != nil && row < joints.Rows; row++ {
			name, motor := filled(joints, row, "action", scene.TypeText), filled(joints, row, "motor", scene.TypeText)
			if name == nil || motor == nil || motor.Text(row) != "position" || !isSeat0(joints, row) {
				continue
			}
			limits := [2]float64{-math.Pi, math.Pi}
			for i, end := range []string{"min", "max"} {
				if c := filled(joints, row, end, scene.TypeNumber); c != nil {
					limits[i] = c.Numbers(row)[0]
				}
			}
			motors[name.Text(row)] = limits
		}
	}
	return motors
}

// playerOf returns the name of seat 0's first actor as a page has it, or "".
func playerOf(b *scene.Bundle) string {
	for _, m := range b.Members {
		actors := m.Table("actors")
		for row := 0; actors != nil && row < actors.Rows; row++ {
			if object := filled(actors, row, "oid", scene.TypeObject); object != nil && object.Int(row) >= 0 && isSeat0(actors, row) {
				return report.EscapeControls(b.Ref(scene.Row(object.Int(row))))
			}
		}
	}
	return ""
}

func isSeat0(table *scene.Data, row int) bool {
	seat := filled(table, row, "seat", scene.TypeInteger)
	return seat == nil || seat.Int(row) == 0
}

// filled returns a column if it has a value of some type in a row, and otherwise nil. A user's own
// system may have a table of the same name with other columns.
func filled(table *scene.Data, row int, name string, kind scene.Type) *scene.Column {
	if c := table.Column(name); c != nil && c.Type == kind && c.Has(row) {
		return c
	}
	return nil
}
