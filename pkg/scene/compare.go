package scene

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/pkg/fault"
)

const compareKey = "compare"

// Compare says how a run that is not bit-exact is compared with a trace. The zero
// value asks for the same bits.
type Compare struct {
	// Tolerance is how far each float field may be off, in the field's unit, by its
	// name or owner.name. The name * stands for every other float field.
	Tolerance map[string]float64 `json:"tolerance,omitempty"`
	// Resync, unless 0, restores the trace's state at each multiple of so many ticks,
	// so that chaos cannot grow a rounding error.
	Resync int64 `json:"resync,omitempty"`
}

// IsSet reports whether c asks for anything but the same bits.
func (c Compare) IsSet() bool { return len(c.Tolerance) > 0 || c.Resync != 0 }

// Check refuses a tolerance that is negative or not finite, and a resync that is out of range.
func (c Compare) Check() error {
	for _, name := range slices.Sorted(maps.Keys(c.Tolerance)) {
		if value := c.Tolerance[name]; !validTolerance(value) {
			return errTolerance(name, strconv.FormatFloat(value, 'g', -1, 64))
		}
	}
	if c.Resync < 0 || c.Resync > MaxTicks {
		return fault.New(fault.Scene, "resync: expected a number of ticks from 1, found %d", c.Resync).Hintf("leave it out for none")
	}
	return nil
}

func validTolerance(value float64) bool { return value >= 0 && !math.IsInf(value, 0) }

func errTolerance(name, found string) *fault.Error {
	return fault.New(fault.Scene, "the tolerance of %s: expected a finite number from 0, found %q", name, found).
		Hintf("it is absolute, in the field's unit, as in 1e-6")
}

func (m *manifest) parseCompare(n *yaml.Node) {
	c := &m.bundle.Compare
	for _, e := range m.entries(n, compareKey, []string{"tolerance", "resync"}) {
		if e.key == "tolerance" {
			c.Tolerance = m.parseTolerance(e.value)
			continue
		}
		text, ok := m.scalar(e)
		if !ok {
			continue
		}
		ticks, problem := parseWhole(e.key, text, 1, MaxTicks)
		if problem != nil {
			m.fail(e.value, problem.Hintf("it is a number of ticks, with no unit"))
		}
		c.Resync = ticks
	}
}

// parseTolerance reads names with numbers, or one number for every float field.
func (m *manifest) parseTolerance(n *yaml.Node) map[string]float64 {
	entries := []entry{{"*", n}}
	if n.Kind == yaml.MappingNode {
		var names []string
		for pair := range slices.Chunk(mergedPairs(n, map[*yaml.Node]bool{}), 2) {
			names = append(names, unalias(pair[0]).Value)
		}
		entries = m.entries(n, "tolerance", names)
	}
	var tolerance map[string]float64
	for _, e := range entries {
		text, ok := m.scalar(e)
		if !ok {
			continue
		}
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || !validTolerance(value) {
			m.fail(e.value, errTolerance(e.key, text))
			continue
		}
		if tolerance == nil {
			tolerance = map[string]float64{}
		}
		tolerance[e.key] = value
	}
	return tolerance
}

// manifestNode returns c as a built scene's manifest has it.
func (c Compare) manifestNode() *yaml.Node {
	n, tolerance := mappingNode(), mappingNode()
	for _, name := range slices.Sorted(maps.Keys(c.Tolerance)) {
		putPlain(tolerance, name, strconv.FormatFloat(c.Tolerance[name], 'g', -1, 64))
	}
	if len(c.Tolerance) > 0 {
		putNode(n, "tolerance", tolerance)
	}
	if c.Resync != 0 {
		putPlain(n, "resync", strconv.FormatInt(c.Resync, 10))
	}
	return n
}
