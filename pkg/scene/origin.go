package scene

import (
	"fmt"

	"github.com/lsd/lsd/internal/formats/table"
	"github.com/lsd/lsd/pkg/fault"
)

// origin records where a table's rows were authored. It is empty for a table that was
// loaded from a trace.
type origin struct {
	places table.Places
	rows   []int32 // for each canonical row, its row in the file
}

// Errorf returns a scene fault at the place where a row of a port was
// authored, or at the member's id where no file is known.
func (m *Member) Errorf(port string, row int, format string, args ...any) *fault.Error {
	place := fmt.Sprintf("member %s: %s row %d", m.ID, port, row+1)
	if d := m.data(port); d != nil && row >= 0 && row < len(d.origin.rows) {
		place = d.origin.places.At(int(d.origin.rows[row]))
	}
	return fault.New(fault.Scene, format, args...).At(place)
}
