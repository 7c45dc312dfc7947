package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheKernelsAreUpToDate(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		if text, err := os.ReadFile(filepath.Join("..", f.name)); err != nil || !bytes.Equal(text, f.text) {
			t.Errorf("%s is not what the generator writes (%v); run go generate ./internal/physics/simd", f.name, err)
		}
	}
}
