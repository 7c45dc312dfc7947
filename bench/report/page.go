package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/lsd/lsd/internal/base/outfile"
)

// machineBlock is the name of the block that says where the figures were measured.
const machineBlock = "machine"

// rewrite replaces named blocks of a page, and leaves the rest of it as it is.
func rewrite(path string, blocks map[string]string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page := string(content)
	for name, text := range blocks {
		page, err = replaced(page, name, text)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return outfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, page)
		return err
	})
}

// replaced returns a page with a new text between the two comments of a block.
func replaced(page, name, text string) (string, error) {
	opening, closing := "<!-- "+name+" -->", "<!-- /"+name+" -->"
	before, rest, _ := strings.Cut(page, opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		return "", fmt.Errorf("there is no place for %s; add the lines %s and %s", name, opening, closing)
	}
	return before + opening + "\n\n" + text + "\n" + closing + after, nil
}
