package scene

import (
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/lsd/lsd/pkg/mesh"
)

// rememberedMeshes is how many keys loadedMeshes holds before it starts over.
const rememberedMeshes = 4096

// loadedMeshes has the key of each sequence of meshes that a build of this process has loaded. Training
// and calibration build one scene thousands of times, and parsing its meshes would be most of that work.
// It affects no result.
var loadedMeshes struct {
	sync.Mutex
	keys map[xxh3.Uint128]bool
}

// meshChecker loads each mesh the way a world will, so that a bad mesh fails the build.
//
// The meshes of a scene share one limit on their size, so whether a mesh loads depends on those before
// it. A key therefore stands for all the meshes so far.
type meshChecker struct {
	library *mesh.Library
	key     xxh3.Uint128
	hashes  map[string]xxh3.Uint128 // of each file, which may hold many meshes
	skipped []string                // the meshes that are known to load, and that library has not seen
}

func (b *builder) newMeshChecker() *meshChecker {
	up := b.project.Bundle.Up
	library := mesh.NewLibrary(up, func(name string) ([]byte, bool) {
		data, ok := b.files[name]
		return data, ok
	})
	return &meshChecker{library: library, key: xxh3.HashString128(string(up)), hashes: map[string]xxh3.Uint128{}}
}

// check returns an error unless a mesh of a file, which has the given bytes, loads.
func (c *meshChecker) check(name, file string, data []byte) error {
	if _, found := c.hashes[file]; !found {
		c.hashes[file] = xxh3.Hash128(data)
	}
	c.key = xxh3.Hash128(fmt.Append(nil, c.key, c.hashes[file], name))
	c.skipped = append(c.skipped, name)
	if hasLoaded(c.key) {
		return nil
	}
	pending := c.skipped
	c.skipped = nil
	for _, name := range pending {
		if _, err := c.library.Mesh(name); err != nil {
			return err
		}
	}
	rememberLoaded(c.key)
	return nil
}

func hasLoaded(key xxh3.Uint128) bool {
	loadedMeshes.Lock()
	defer loadedMeshes.Unlock()
	return loadedMeshes.keys[key]
}

func rememberLoaded(key xxh3.Uint128) {
	loadedMeshes.Lock()
	defer loadedMeshes.Unlock()
	if loadedMeshes.keys == nil || len(loadedMeshes.keys) == rememberedMeshes {
		loadedMeshes.keys = map[xxh3.Uint128]bool{}
	}
	loadedMeshes.keys[key] = true
}
