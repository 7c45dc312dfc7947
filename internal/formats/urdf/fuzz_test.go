package urdf_test

import (
	"regexp"
	"testing"

	"github.com/lsd/lsd/pkg/scene"
)

func samples() []string {
	return []string{
		boom(),
		hinged(mass(1, "0 0 1")+solid(at("1 0 0"), `<mesh filename="tetra.obj" scale="1 -1 1"/>`)+solid("", `<capsule radius="1" length="2"/>`)+
			visual(`<box size="1 2 3"/>`, `<material name="m"><color rgba="1 0 0 1"/></material>`), limited+`<dynamics damping="1" friction="2"/>`),
		robot(link("a"), link("b"), link("c"), link("d"), link("e"), tie("p", "planar", "a", "b", axis("0 0 1")), tie("s", "spherical", "b", "c"),
			tie("l", "prismatic", "c", "d"), tie("m", "continuous", "c", "e", `<mimic joint="l" multiplier="2" offset="1"/>`)),
	}
}

// expectLoadOrFault checks that a file either loads, or is refused with a place and a hint.
func expectLoadOrFault(t *testing.T, text string) {
	for _, e := range faultsOf(withRobot(text, "base: free, motor: position", "").refusal(t)) {
		if e.Place == "" || e.Place == scene.ManifestName || e.Hint == "" {
			t.Errorf("%v lacks a place or a hint, for\n%s", e, text)
		}
	}
}

func FuzzRobot(f *testing.F) {
	for _, text := range samples() {
		f.Add(text)
	}
	f.Fuzz(expectLoadOrFault)
}

// A fuzzer seldom makes one number extreme and leaves the XML whole.
func TestEveryNumberAtItsExtremes(t *testing.T) {
	number := regexp.MustCompile(`[" ](-?[0-9][0-9.]*)`)
	for _, text := range samples() {
		for _, span := range number.FindAllStringSubmatchIndex(text, -1) {
			for _, extreme := range []string{"0", "-1e30", "1e30", "1e-320", "inf"} {
				expectLoadOrFault(t, text[:span[2]]+extreme+text[span[3]:])
			}
		}
	}
}
