package calibration_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/testing/testscene"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/systems"
)

func TestTooWideALogIsRefusedWithAHint(t *testing.T) {
	const columns = 4097
	var log strings.Builder
	log.WriteString("time")
	for i := range columns {
		fmt.Fprintf(&log, ",v%d", i)
	}
	log.WriteString("\n0" + strings.Repeat(",1", columns) + "\n")
	const manifest = "{edition: 2, members: [{id: scene, objects: [{oid: ball}]}, {id: camera, measurements: log.csv}]}"
	e := fault.From(testscene.Refusal(t, systems.Builtin(), manifest, "log.csv", log.String()), fault.Run)
	if e.Code != fault.Limit || !strings.Contains(e.Message, "4096 numbers in a row") || e.Hint == "" {
		t.Errorf("the error is %v, of the kind %s and with the hint %q", e, e.Code, e.Hint)
	}
}
