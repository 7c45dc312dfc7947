package trace_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/lsd/lsd/pkg/state"
	"github.com/lsd/lsd/pkg/trace"
)

// This cuts a trace down to its first six ticks, and reads the last of them back.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	whole, err := trace.OpenFile("testdata/format1-frames.lsdt")
	check(err)
	defer func() { check(whole.Close()) }()

	var file bytes.Buffer
	w, err := trace.NewWriter(&file, whole.Header())
	check(err)
	c, err := whole.From(0)
	check(err)
	for c.Next() {
		var frame *state.Frame
		frame, err = c.Frame()
		check(err)
		check(w.Tick(frame, c.Record().Marks))
		if frame.Tick == 5 {
			break
		}
		check(w.Input(c.Record().Input))
	}
	check(c.Err())
	check(w.End(trace.Interrupted, nil, nil))

	short, err := trace.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	check(err)
	ending := short.Ending()
	checkpoint, _ := short.Checkpoint(ending.Tick)
	fmt.Printf("%s at tick %d, last checkpoint at %d\n", ending.Outcome, ending.Tick, checkpoint)

	c, err = short.From(ending.Tick)
	check(err)
	for c.Next() {
		frame, err := c.Frame()
		check(err)
		fmt.Println(len(frame.Positions()), "objects; poses match their hash:", frame.Rehash().Pose == ending.Hashes.Pose)
	}
	check(c.Err())
	// Output:
	// interrupted at tick 5, last checkpoint at 4
	// 3 objects; poses match their hash: true
}
