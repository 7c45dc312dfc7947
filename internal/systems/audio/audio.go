// Package audio is the system that decides which sounds play, and how loud each is in either ear.
//
// A sound is a row of the port, and a voice is one playing of it. The system makes no samples. It
// keeps a table of the voices that sound at this tick, and [Bank.Voices] reads that from any one frame.
// So an output can start anywhere, even in the middle of a sound.
//
// The system only reads the world, keeps all it knows in unhashed fields, and never fails a step. So it
// changes no hash, and a restore or a reset takes the voices back with everything else.
package audio

import (
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

// Name is the system's name, and the role of its members.
const Name = "audio"

// Edition is the one that the system came with.
const Edition = 2

// Limits of a scene's sounds.
const (
	MaxSounds = 1000 // rows; a glob gives one row to any number of objects
	MaxVoices = 1024 // at one time; far more than an ear tells apart, and it bounds a frame and the work of mixing
	maxGain   = 1e6  // enough to be heard at full scale from 1,000 km, and it keeps every mix finite
)

const (
	portName    = "sounds"
	voicesField = "voices"
	statusField = "status"
)

type row struct {
	Name   string `lsd:"name,required" label:"The sound's name, unique in the scene"`
	File   string `lsd:"file,required,wav" label:"The path of a WAV file"`
	Object string `lsd:"object" alias:"objects oid" label:"An oid or a glob: the objects that make the sound"`
	On     string `lsd:"on" alias:"event" label:"The event that starts it, such as contact_begin"`
	When   string `lsd:"when" label:"An expression: it starts when this becomes true"`
	Gain   string `lsd:"gain" default:"1" label:"An expression: how loud it is, as a factor"`
	Loop   bool   `lsd:"loop" label:"Whether it repeats"`
}

type params struct {
	Camera string `lsd:"camera" label:"The camera that listens"`
}

// status is what the system knows of the whole world.
type status struct {
	// Play is the play tick at which the voices sound, or −1 in a pause. At any other tick the system
	// has not run, as happens outside its members' windows, and nothing sounds.
	Play    int64
	NextID  int64 // of the next voice to start
	LeftOut int64 // how many voices this tick had beyond MaxVoices
}

type system struct {
	sounds []*sound
	status runtime.Value[status]
	voices runtime.Table[voice] // in order of ID
	// held lists, in rising order, the sources whose condition was true when the system last ran.
	held runtime.Table[source]

	// Scratch space for one step.
	nextVoices []voice
	nextHeld   []source
	looping    map[source]bool // the sources that have a looping voice
}

// System returns version 1.
func System() runtime.System {
	port, settings := scene.Table[row](portName), scene.Params[params]()
	return runtime.System{
		Name: Name, Version: 1, Rank: runtime.RankAudio, Ports: []scene.Port{port}, Params: settings, RunWhenPaused: true,
		Description: "plays sounds on events and conditions, for render, view and play",
		Load: func(l *runtime.Loader) error {
			hidden := runtime.Tags(`lsd:",hidden"`)
			s := &system{
				status:  runtime.PerWorld(l, statusField, status{}, runtime.Unhashed(), hidden),
				voices:  runtime.NewTable[voice](l, voicesField, runtime.Unhashed(), hidden, inEveryFrame),
				held:    runtime.NewTable[source](l, "held", runtime.Unhashed(), hidden),
				looping: map[source]bool{},
			}
			l.Prepare(func() error { return s.prepare(l, settings) })
			l.OnLast(runtime.Start, s.step)
			l.OnLast(runtime.After, s.step)
			l.OnSpawn(s.forget)
			return nil
		},
	}
}

// inEveryFrame has stored frames hold a table, so that a trace which cannot be played again, such as a
// program's, can still be heard.
func inEveryFrame(f *state.Field) error {
	f.EveryFrame = true
	return nil
}
