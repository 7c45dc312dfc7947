package view

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"strings"
)

//go:embed page/*.html page/*.css page/*.js
var pageFiles embed.FS

// scripts returns the page's, in an order in which each finds the constants that it starts with.
func scripts() []string {
	return []string{
		"math", "words", "dom", "data", "run", "survey", "camera", "session", // what there is to show
		"shaders", "gl", "batch", "lights", "renderer", "overlay", "stage", // the picture
		"plot", "fields", "inspector", "findings", "lanes", "timeline", "controls", "keys", // all around it
		"main",
	}
}

// dataPlace stands for the data in the template's output. No name can hold it, since names are escaped.
const dataPlaceholder = "<data>"

// shell is the page around its data.
type shell struct{ before, after string }

func newShell(name string) (*shell, error) {
	var problems []error
	read := func(file string) string {
		text, err := pageFiles.ReadFile("page/" + file)
		problems = append(problems, err)
		return strings.ReplaceAll(string(text), "\r\n", "\n") // a browser does so before it takes the hash
	}
	style := read("page.css")
	content := struct {
		Name, Policy string
		Style        template.CSS
		Scripts      []template.JS
		Data         template.HTML
	}{Name: name, Style: template.CSS(style), Data: dataPlaceholder}
	// The policy lets the page's own source run, and nothing be fetched.
	content.Policy = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src " + hashSource(style) + "; script-src"
	for _, script := range scripts() {
		source := read(script + ".js")
		content.Scripts = append(content.Scripts, template.JS(source))
		content.Policy += " " + hashSource(source)
	}
	t, err := template.New("page").Parse(read("page.html"))
	if err = errors.Join(append(problems, err)...); err != nil {
		return nil, err
	}
	var page strings.Builder
	if err := t.Execute(&page, content); err != nil {
		return nil, err
	}
	before, after, _ := strings.Cut(page.String(), dataPlaceholder)
	return &shell{before, after}, nil
}

func hashSource(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// size returns the bytes of the page around so many of data.
func (s *shell) size(data int64) int64 { return int64(len(s.before)+len(s.after)) + (data+2)/3*4 }

func (s *shell) write(w io.Writer, data []byte) error {
	page := base64.StdEncoding.AppendEncode(append(make([]byte, 0, s.size(int64(len(data)))), s.before...), data)
	_, err := w.Write(append(page, s.after...))
	return err
}
