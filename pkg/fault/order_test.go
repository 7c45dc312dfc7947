package fault_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

func places(l *fault.List) (all []string) {
	for _, e := range l.Faults {
		all = append(all, e.Place)
	}
	return all
}

func TestListKeepsTheEarliestLines(t *testing.T) {
	for _, form := range []string{"a.csv:%d", "a.parquet: row %d", "a.json:1: row %d", "a/part-%d.csv:2"} {
		var even, odd fault.List
		for _, n := range rand.New(rand.NewPCG(1, 2)).Perm(120) {
			[]*fault.List{&even, &odd}[n%2].Add(fault.New(fault.Scene, "bad").At(fmt.Sprintf(form, n)))
		}
		even.Add(&odd)
		even.Add(&odd)
		var want []string
		for n := range fault.MaxListed {
			want = append(want, fmt.Sprintf(form, n))
		}
		if got := places(&even); !slices.Equal(got, want) || even.More != 100 {
			t.Errorf("got %q and %d more", got, even.More)
		}
	}
}

func TestListOrdersOnlyTheSceneFaultsOfOneTable(t *testing.T) {
	var l fault.List
	for _, place := range []string{"z.csv:10", "t/m=b/0.csv:2", "z.csv:9", "t/m=a/0.csv:3", "z.csv"} {
		l.Add(fault.New(fault.Scene, "bad").At(place))
	}
	l.Add(fault.New(fault.Run, "failed").At("z.csv:1"))
	if got := places(&l); !slices.Equal(got, []string{"z.csv", "z.csv:9", "z.csv:10", "t/m=a/0.csv:3", "t/m=b/0.csv:2", "z.csv:1"}) {
		t.Errorf("got %q", got)
	}
}
