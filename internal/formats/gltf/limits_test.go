package gltf_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/lsd/lsd/internal/formats/gltf"
	"github.com/lsd/lsd/internal/formats/gltf/gltftest"
	"github.com/lsd/lsd/pkg/fault"
)

// listOf returns n entries, with each one's index in place of #.
func listOf(n int, entry string) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = strings.NewReplacer("#+1", fmt.Sprint(i+1), "#", fmt.Sprint(i)).Replace(entry)
	}
	return strings.Join(entries, ",")
}

func document(properties string) []byte {
	return []byte(`{"asset":{"version":"2.0"},` + properties + "}")
}

func TestNumbersAreCountedBeforeAnyIsAllocated(t *testing.T) {
	const (
		points = `{"componentType":5126,"type":"VEC3","count":999999}`
		times  = `{"componentType":5126,"type":"SCALAR","count":999999}`
		clip   = `{"samplers":[{"input":1,"output":0}],"channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}]}`
	)
	for name, properties := range map[string]string{
		"accessors": `"accessors":[` + listOf(12, points) + `],"meshes":[` + listOf(12, `{"primitives":[{"attributes":{"POSITION":#}}]}`) + "]",
		"meshes":    `"accessors":[` + points + `],"meshes":[` + listOf(20, `{"primitives":[{"attributes":{"POSITION":0}}]}`) + "]",
		"clips":     `"accessors":[` + points + "," + times + `],"nodes":[{}],"animations":[` + listOf(14, clip) + "]",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := gltf.Read("m.gltf", document(properties), nil, false)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; err == nil || fault.From(err, "").Code != fault.Limit || taken > 5e6 {
			t.Errorf("%s: got %v after %d bytes", name, err, taken)
		}
	}
}

func TestAChainOfNodesIsBounded(t *testing.T) {
	chain := func(links int) error {
		_, err := gltf.Read("m.gltf", document(`"nodes":[`+listOf(links, `{"children":[#+1]}`)+",{}]"), nil, false)
		return err
	}
	if err := chain(gltf.MaxDepth); err != nil {
		t.Error(err)
	}
	if err := chain(gltf.MaxDepth + 1); err == nil || fault.From(err, "").Code != fault.Limit || !strings.Contains(err.Error(), "nodes[32769]") {
		t.Errorf("got %v, want a limit at the last node", err)
	}
}

func TestInstancesCannotMultiplyPastTheLimit(t *testing.T) {
	f := new(gltftest.File)
	f.Accessor(`"componentType":5126,"type":"VEC3","count":30000`)
	m := read(t, f.Embedded(fmt.Sprintf(`"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[%s{}]`, strings.Repeat(`{"mesh":0},`, 1000))))
	if _, err := m.Merged(); err == nil || fault.From(err, fault.Scene).Code != fault.Limit {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestAListPastTheLimitIsALimit(t *testing.T) {
	_, err := gltf.Read("m.gltf", []byte(`{"asset":{"version":"2.0"},"nodes":[`+strings.Repeat("0,", gltf.MaxEntries)+`0]}`), nil, false)
	if err == nil || fault.From(err, fault.Scene).Code != fault.Limit {
		t.Errorf("got %v, want a limit", err)
	}
}
