package view

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"strings"

	"github.com/klauspost/compress/gzip"
)

//go:embed page/loader/loader.js
var loaderSource string

// loaderOf returns one script that holds the given ones, compressed, and runs them in order.
// The browser checks each against the page's security policy, just as if it stood in the page.
func loaderOf(scripts []template.JS) (string, error) {
	var packed bytes.Buffer
	z, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // only a bad level fails
	text := json.NewEncoder(z)
	text.SetEscapeHTML(false)
	err := errors.Join(text.Encode(scripts), z.Close())
	source := strings.ReplaceAll(loaderSource, "\r\n", "\n") // browsers normalise line endings before they hash a script
	return fmt.Sprintf("%srunScripts(%q);", source, base64.StdEncoding.EncodeToString(packed.Bytes())), err
}
