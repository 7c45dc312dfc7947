package scene_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/fault"
)

func TestAFilesFaultsComeTogetherByLine(t *testing.T) {
	for name, c := range map[string][2]string{
		"rotations":   {"oid,rotation\na,\"[0,0,0,0]\"\nb,\"[0,0,1,1]\"\nc,\"[0,0,90]\"\n", "2 3 4"},
		"short row":   {"oid,x,y,z\na,1,2\nb,q,1,1\n", "2 3"},
		"columns":     {"oid,x,y,z,enabled\na,1,2,3,q\nb,1,2,q,1\nc,q,2,3,1\na,1,2,3,1\n", "2 3 4 5"},
		"open quote":  {"oid,x,y,z\na,q,2,3\n\"b,1,1,1\n", "2 3"},
		"sums":        {"oid,x,y,z\na,q,2,3\nb,1,1,1\nTotal,,3,4\n", "2 4"},
		"JSON Lines":  {"{\"oid\":\"a\",\"scale\":\"q\"}\n7\n{\"oid\":\"b\",\"enabled\":3}\n{,}\n", "1 2 3 4"},
		"only misfit": {"oid,x,y,z\na,1,2,3\nb,1,2\n", "3"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := files{"a.csv": c[0]}.try("a.csv")
			lines, _ := faultLines(err, "a.csv:")
			same(t, c[1], lines)
		})
	}
}

func TestAnyPortReportsItsFaultsTogether(t *testing.T) {
	f := files{
		"scene.yaml": "members:\n- objects: [{oid: a}]\n- keys: k.csv\n",
		"k.csv":      "oid,time,ease\na,1,odd\na,q,step\na,2\nb,3,step\na,,step\na,q,step\n",
	}
	_, err := f.try("scene.yaml")
	lines, _ := faultLines(err, "k.csv:")
	same(t, "2 3 4 5 6 7", lines)

	_, err = files{"scene.yaml": "members:\n- objects:\n  - {oid: a, enabled: q}\n  - {oid: b, scale: 1,5}\n  - {oid: c, scale: q}\n"}.try("scene.yaml")
	lines, _ = faultLines(err, "scene.yaml:")
	same(t, "3 4 5", lines)
}

func TestTheFirstTwentyFaultsAreThoseOfTheFirstLines(t *testing.T) {
	text := "oid,x,y,z,enabled\n"
	var want []string
	for row := range 90 { // the column that is read last has the first faults
		text += fmt.Sprintf("o%d,%s\n", row, []string{"1,1,1,q", "1,1,q,1", "q,1,1,1"}[min(row/10, 2)])
		want = append(want, fmt.Sprint(row+2))
	}
	_, err := files{"a.csv": text}.try("a.csv")
	lines, more := faultLines(err, "a.csv:")
	same(t, strings.Join(want[:fault.MaxListed], " "), lines)
	same(t, 70, more)
}

func faultLines(err error, file string) (lines string, more int) {
	var list fault.List
	list.Add(err)
	var all []string
	for _, e := range list.Faults {
		all = append(all, strings.TrimPrefix(e.Place, file))
	}
	return strings.Join(all, " "), list.More
}
