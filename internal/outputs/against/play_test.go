package against_test

import (
	"os"
	"testing"

	"github.com/lsd/lsd/internal/outputs/against"
	"github.com/lsd/lsd/pkg/trace"
)

func TestTheReleasedBuildGivesTheStateOfAnyTick(t *testing.T) {
	released := os.Getenv("LSD_RELEASED")
	if released == "" {
		t.Skip("LSD_RELEASED does not name the last release's binary, as .ci/compatible has it do")
	}
	golden, err := trace.OpenFile("../../../golden/yard.lsdt")
	if err != nil {
		t.Fatal(err)
	}
	defer golden.Close()
	old, err := against.Open(t.Context(), released, "")
	if err != nil {
		t.Fatal(err)
	}
	defer old.Close()
	const tick = 137 // which is no checkpoint
	frame, err := old.Frame(t.Context(), golden, tick)
	if err != nil {
		t.Fatal(err)
	}
	cursor, err := golden.From(tick)
	if err != nil || !cursor.Next() || frame.Rehash() != cursor.Record().Hashes {
		t.Errorf("the frame does not have the recorded hashes (%v)", err)
	}
}
