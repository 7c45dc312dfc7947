package table_test

import (
	"testing"
	"testing/fstest"

	"github.com/lsd/lsd/internal/formats/table"
)

func TestPartsShareOneDecimalSeparator(t *testing.T) {
	for name, c := range map[string][3]string{
		"thousands first":  {"number\tm\n1.234,5\t0,5\n", "number\tm\n2.500\t0\n", "1234.5|2500"},
		"thousands last":   {"number\tm\n2.500\t0\n", "number\tm\n1.234,5\t0,5\n", "2500|1234.5"},
		"decimal commas":   {"number\tm\n0,5\t0\n", "number\tm\n2,500\t0\n", "0.5|2.5"},
		"decimal points":   {"number,m\n1.250,0\n", "number,m\n2.500,0\n", "1.25|2.5"},
		"the other mark":   {"number\tm\n0,5\t0\n", "number\tm\n2.500\t0\n", `!t/1.csv:2: number: "2.500" is ambiguous`},
		"another column":   {"number\tm\n1\t0,5\n", "number\tm\n2.500\t0\n", `!t/1.csv:2: number: "2.500" is ambiguous`},
		"mixed delimiters": {"number;m\n1,250;0\n", "number,m\n2.500,0\n", "!is ambiguous"},
	} {
		t.Run(name, func(t *testing.T) {
			tab, err := table.Open(fstest.MapFS{"t/0.csv": {Data: []byte(c[0])}, "t/1.csv": {Data: []byte(c[1])}}, "t")
			check(t, tab, err, "number", c[2])
		})
	}
}
