package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/trace"
)

// A trace's tables were validated by the program that recorded it, which cannot be trusted.
func TestNoValueInAStoredTableMakesASystemPanic(t *testing.T) {
	original, path := workshopTrace(t), filepath.Join(t.TempDir(), "forged.lsdt")
	for i, table := range newForger(t, original).tables() {
		for k, column := range table.Columns {
			for n, number := range []float64{-1, 0, 1e300} {
				f := newForger(t, original)
				f.Detail = trace.Hashes
				setCell(&f.tables()[i].Columns[k], 2*n+1, number, []string{"", "?", "distance"}[n])
				data := f.bytes(t)
				if data == nil {
					continue
				}
				must(t, os.WriteFile(path, data, 0o666))
				if _, printed := lsd(t, "replay", path); strings.Contains(printed, "panic") {
					t.Errorf("%s.%s = %v: %s", table.Port, column.Name, number, printed)
				}
			}
		}
	}
}
