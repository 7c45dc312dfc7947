//go:build unix

package main

import (
	"bytes"
	"regexp"
	"testing"
	"time"

	"github.com/lsd/lsd/pkg/cli"
	"github.com/lsd/lsd/pkg/runtime"
	"github.com/lsd/lsd/pkg/scene"
	"github.com/lsd/lsd/pkg/state"
)

func TestPlayersHearOfEventsAndSeePointers(t *testing.T) {
	s := start(t, "plain")
	red, blue := s.dial(t), s.dial(t)
	red.say(`send arena.plant {"x": 2, "y": 3}`, "ok")
	if got := blue.say("news", "ok "); !regexp.MustCompile(`^\d+ arena.planted \D*2\D+3\D*$`).MatchString(got) {
		t.Errorf("the news is %q", got)
	}
	if got := blue.say("news", "ok"); got != "" {
		t.Errorf("told a second time: %q", got)
	}
	red.say("point NaN 1", "error expected two numbers")
	red.say("point 4 -1", "ok")
	for blue.say("pointers", "ok ") != `{"red":[4,-1]}` { // until the connection's deadline
		time.Sleep(time.Millisecond)
	}
	s.interrupt(t)
	var out bytes.Buffer
	if status := cli.Run(t.Context(), registry(), []string{"replay", s.path, "--strict"}, &out, &out); status != 0 {
		t.Errorf("the replay, which has no pointers, exits %d:\n%s", status, &out)
	}
}

func TestOnlyASlowTickIsLogged(t *testing.T) {
	const period = 100 * time.Millisecond
	slow := registry().With(stall(func(int64) { time.Sleep(2 * period) }))
	project, err := scene.Build(scene.ManifestName, scene.Options{Roles: slow.Roles(), FS: files})
	must(t, err)
	world, err := runtime.Load(t.Context(), project.Bundle, slow, runtime.Options{Profile: true})
	must(t, err)
	defer world.Close()
	var log bytes.Buffer
	for _, in := range []state.Input{{}, {Samples: []state.Sample{{Action: "stall", Value: 1}}}, {}} {
		must(t, world.Step(in))
		logSlowSystems(&log, world, period)
	}
	if !regexp.MustCompile(`^tick 2 was slow: stall took \S+\n$`).Match(log.Bytes()) {
		t.Errorf("the log is %q", &log)
	}
}
