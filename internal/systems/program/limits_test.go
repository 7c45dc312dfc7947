package program

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

func TestTooManyFieldsAreRefusedWithAHint(t *testing.T) {
	for _, count := range []int{maxNames, maxNames + 1} {
		fields := make([]string, count)
		for i := range fields {
			fields[i] = fmt.Sprintf(`{"name": "f%d", "type": "int8"}`, i)
		}
		_, err := parseDeclarations([]byte(`{"fields": [` + strings.Join(fields, ",") + "]}"))
		if (err == nil) != (count == maxNames) {
			t.Fatalf("%d fields give the error %v", count, err)
		}
		if err != nil && !strings.Contains(fault.From(startFault(&scene.Member{ID: "sim"}, err), fault.Run).Hint, "one array") {
			t.Errorf("%v has no hint", err)
		}
	}
}

func TestTooManyRowsAreRefusedOnTheirCount(t *testing.T) {
	d, err := parseDeclarations([]byte(`{"tables": [{"name": "units", "key": "id", "columns": [{"name": "id", "type": "int64"}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	err = newReply(d).setTick([]byte{1, 0, 0, 4}) // 2^26 + 1, and none of the rows
	if err == nil || !strings.Contains(err.Error(), "67108865 rows of units, past the limit of 67108864; ") {
		t.Errorf("the error is %v", err)
	}
}
