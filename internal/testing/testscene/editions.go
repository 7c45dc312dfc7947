package testscene

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsd/lsd/pkg/scene"
)

// editionPrefix starts the name of a subtest that [EachEdition] runs. The whole name is an override for --set.
const editionPrefix = "edition="

// EachEdition runs a test once for each edition, in subtests named "edition=1" and so on.
// [Build], [Open] and [Refusal] give every scene in such a subtest that edition.
func EachEdition(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for edition := 1; edition <= scene.MaxEdition; edition++ {
		t.Run(fmt.Sprint(editionPrefix, edition), test)
	}
}

// editionOverride returns the override that sets the edition of the subtest that t is in, if it is in one.
func editionOverride(t T) []string {
	for part := range strings.SplitSeq(t.Name(), "/") {
		if strings.HasPrefix(part, editionPrefix) {
			return []string{part}
		}
	}
	return nil
}
