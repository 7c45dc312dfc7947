package state_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/geom"
	"github.com/lsd/lsd/pkg/state"
)

func TestReadingAFrame(t *testing.T) {
	f := sample()
	equal(t, "position", f.Positions()[1], geom.Vec3{Z: 0.5})
	equal(t, "rotation", f.Rotations()[1], geom.Quat{X: 1})
	equal(t, "alive", f.Alive(), []bool{true, false})
	equal(t, "7 ticks at 60 Hz", []int64{f.Play(), f.Micros()}, []int64{7, 116_666})
	equal(t, "by another type of the same layout", must(state.Read[[3]float64](f, "scene", "position"))[0], [3]float64{1, 0, 0})
	for words, err := range map[string]error{
		"no field game.fuel": second(state.Read[int32](f, "game", "fuel")),
		"has the layout":     second(state.Read[float32](f, "game", "ammo")),
		"not plain data":     second(state.Read[string](f, "game", "ammo")),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error that says %q", err, words)
		}
	}
}

func second[T any](_ T, err error) error { return err }

func TestACloneHoldsTheSavedFieldsAndSharesNothing(t *testing.T) {
	f := sample()
	clone := f.Clone()
	f.Positions()[0].X = 9
	equal(t, "position", clone.Positions()[0].X, 1)
	equal(t, "unhashed", clone.Value(ammo, 1).String(), "6")
	equal(t, "derived is left out", clone.Columns[hud] == nil, true)
}

func TestEventsNameOnlyRowsOfTheScene(t *testing.T) {
	var got []string
	for e := range sample().Events() {
		got = append(got, fmt.Sprintf("%s.%s %d %d %v", e.System, e.Name, e.A, e.B, e.Data))
	}
	equal(t, "events", got, []string{`game.hit 1 -1 {"force": 2.5}`, `game.hit 0 -1 {"force": 4}`})
}

func TestEntitiesAndFieldPresence(t *testing.T) {
	f := sample().Clone()
	equal(t, "worlds", f.Schema.Worlds(), []string{"sparks"})
	equal(t, "entities", f.Entities("sparks"), []int{0, 2, 65})
	equal(t, "short name", f.Schema.Fields[life].ShortName(), "life")
	equal(t, "present", []bool{f.Has(ammo, 1), f.Has(life, 2), f.Has(clock, 0)}, []bool{true, true, true})
	equal(t, "absent", []bool{f.Has(ammo, 0), f.Has(life, 0), f.Has(life, 66), f.Has(hud, 0), f.Has(clock, -1), f.Has(life, -1)}, make([]bool, 6))
}

func hashOf(values any) uint64 {
	return xxh3.Hash(must(binary.Append(nil, binary.LittleEndian, values)))
}

func TestAFieldIsHashedInBlocksOf128Rows(t *testing.T) {
	rows := make([]int16, 257)
	for i := range rows {
		rows[i] = int16(i)
	}
	equal(t, "three blocks", uint64(state.HashColumn(columnOf(rows...))), hashOf([]uint64{hashOf(rows[:128]), hashOf(rows[128:256]), hashOf(rows[256:])}))
	equal(t, "none", state.HashColumn(columnOf[int16]()).String(), "2d06800538d394c2")
}

func TestRehash(t *testing.T) {
	f := sample()
	var fields []uint64
	for i, c := range f.Columns {
		if i != ammo && i != hud {
			fields = append(fields, hashOf(hashOf(c.Bytes())))
		}
	}
	pose := state.Hash(hashOf([]uint64{hashOf(hashOf([]float64{1, 0, 0, 0, 0, 0.5})), hashOf(hashOf([]float64{0, 0, 0, 1, 1, 0, 0, 0}))}))
	equal(t, "hashes", f.Rehash(), state.Hashes{Pose: pose, State: state.Hash(hashOf(fields))})
	f.Columns[hits] = nil
	equal(t, "without a hashed field", f.Rehash(), state.Hashes{Pose: pose})
}

func TestHashesAsText(t *testing.T) {
	const text = `{"pose_hash":"00000000000000ab","state_hash":"ffffffffffffffff"}`
	var h state.Hashes
	equal(t, "error", json.Unmarshal([]byte(text), &h), nil)
	equal(t, "a bad one is refused", h.Pose.UnmarshalText([]byte("10000000000000000")) != nil, true)
	equal(t, "text", string(must(json.Marshal(h))), text)
}
