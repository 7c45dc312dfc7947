package audio

import (
	"github.com/lsd/lsd/internal/base/uniquenames"
	"github.com/lsd/lsd/internal/formats/wav"
	"github.com/lsd/lsd/pkg/ecs"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Sound is what an output needs to know of one row of the port.
type Sound struct {
	Name string
	Clip *wav.Clip // sounds with the same file share it
	Loop bool

	row    row
	member *scene.Member
	index  int // in the member's table
}

func (s *Sound) errorf(format string, args ...any) *fault.Error {
	return s.member.Errorf(portName, s.index, format, args...)
}

// Bank is the sounds of a scene, in the order of its members and their rows.
type Bank []*Sound

// BankOf returns the sounds of a run. It has none if the run's system named audio is a user's own.
func BankOf(b *scene.Bundle, schema *state.Schema) (Bank, error) {
	layout, err := ecs.LayoutOf[voice]()
	if i, found := schema.Index(Name, voicesField); err != nil || !found || !layout.Matches(schema.Fields[i].Layout) {
		return nil, err
	}
	return newBank(b)
}

func newBank(b *scene.Bundle) (bank Bank, err error) {
	port, names, clips := scene.Table[row](portName), uniquenames.New(portName, "sound"), map[string]*wav.Clip{}
	for _, m := range b.Members {
		if m.Role != Name {
			continue
		}
		rows, err := port.Rows(m)
		if err != nil {
			return nil, err
		}
		for i, r := range rows {
			s := &Sound{Name: r.Name, Clip: clips[r.File], Loop: r.Loop, row: r, member: m, index: i}
			if clash := names.CheckUnique(r.Name, m, i); clash != nil {
				return nil, clash
			}
			names.Add(r.Name, m, i)
			if len(bank) == MaxSounds {
				err := s.errorf("the scene has more than %d sounds", MaxSounds).Hintf("give one sound to many objects with a glob, as in object: crate_*")
				err.Code = fault.Limit
				return nil, err
			}
			if s.Clip == nil {
				data, _ := b.File(r.File) // only a damaged trace lacks it, and Parse refuses an empty file
				clip, problem := wav.Parse(data)
				if problem != nil {
					return nil, s.errorf("file: %s: %s", r.File, problem.Message).Hintf("%s", problem.Hint)
				}
				s.Clip, clips[r.File] = clip, clip
			}
			bank = append(bank, s)
		}
	}
	return bank, nil
}

// Voice is one playing of a sound, at one tick.
type Voice struct {
	ID     int64     // the same for as long as it sounds; a restore or a reset takes the numbering back
	Sound  int       // its index in the bank
	Object scene.Row // or scene.NoRow
	Age    int64     // how many ticks it has sounded for; 0 at the tick that starts it
	// Levels are the factors on the left and the right channel, after distance and panning.
	Levels [2]float64
}

// Gain returns the level in the nearer ear, which panning leaves as it is.
func (v Voice) Gain() float64 { return max(v.Levels[0], v.Levels[1]) }

// Continues reports whether v is an earlier voice, a number of ticks later.
func (v Voice) Continues(earlier Voice, ticks int64) bool {
	return v.ID == earlier.ID && v.Sound == earlier.Sound && v.Object == earlier.Object && v.Age == earlier.Age+ticks
}

// Voices appends the voices that sound from a frame's tick to the next, in order of ID. crowded says
// that others were left out there, because of [MaxVoices].
func (bank Bank) Voices(voices []Voice, f *state.Frame) (_ []Voice, crowded bool) {
	now, _ := state.Read[status](f, Name, statusField) // a frame that lacks these fields is silent
	rows, _ := state.Read[voice](f, Name, voicesField)
	if len(now) != 1 || now[0].Play != f.Play() {
		return voices, false
	}
	for _, v := range rows[:min(len(rows), MaxVoices)] {
		if v.valid(len(bank), f.Bundle.Len(), f.Play()) {
			voices = append(voices, Voice{v.ID, int(v.Sound), v.Object, f.Play() - v.Start, [2]float64{v.Left, v.Right}})
		}
	}
	return voices, now[0].LeftOut > 0
}

// CrowdedWarning is the warning for the first tick at which [Bank.Voices] says that voices were left out.
func CrowdedWarning(tick int64) *fault.Error {
	return fault.New(fault.Limit, "at tick %d more than the limit of %d voices sound at once, so the quietest are left out", tick, MaxVoices).
		Hintf("shorten the files, or give faint sounds a gain of 0, as in gain: 'speed > 0.5 ? speed : 0'")
}
