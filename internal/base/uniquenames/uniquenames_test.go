package uniquenames_test

import (
	"testing"

	"github.com/lsd/lsd/internal/base/uniquenames"
	"github.com/lsd/lsd/pkg/scene"
)

func TestADuplicateNamesBothRows(t *testing.T) {
	arm, cart := &scene.Member{ID: "arm"}, &scene.Member{ID: "cart"}
	names := uniquenames.New("joints", "joint")
	names.Add("elbow", arm, 2)
	if err := names.CheckUnique("axle", cart, 0); err != nil {
		t.Errorf("a free name is refused: %v", err)
	}
	err := names.CheckUnique("elbow", cart, 1)
	if err == nil {
		t.Fatal("a taken name is accepted")
	}
	got := [3]string{err.Place, err.Message, err.Hint}
	want := [3]string{"member cart: joints row 2", `two joints are named "elbow"; the other is at member arm: joints row 3`, "give each joint its own name"}
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
