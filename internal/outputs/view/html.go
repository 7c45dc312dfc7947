package view

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"io/fs"
	"slices"
	"strings"
)

//go:embed page/*.html page/*.css page/*.js
var pageFiles embed.FS

// scripts lists the page's scripts in load order. They share one scope. Those whose constants
// the others use while they load come first, and main.js, which starts the page, comes last.
func scripts() []string {
	first := []string{"math.js", "format.js", "dom.js"}
	rest := slices.DeleteFunc(filesMatching("*.js"), func(name string) bool { return name == "main.js" || isLive(name) || slices.Contains(first, name) })
	return slices.Concat(first, rest, []string{"main.js"})
}

// isLive reports whether a file belongs only in a live page.
func isLive(name string) bool { return strings.HasPrefix(name, "live") }

// filesMatching lists the page's files that match a pattern, in order of name.
func filesMatching(pattern string) []string {
	names, _ := fs.Glob(pageFiles, "page/"+pattern) // only a malformed pattern fails
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, "page/")
	}
	return names
}

// dataPlaceholder marks where the data goes in the template's output. A scene's name cannot produce it, because names are escaped.
const dataPlaceholder = "<data>"

// shell is the page's HTML before and after the embedded data.
type shell struct{ before, after string }

// newShell returns the shell of an offline page.
func newShell(name string) (*shell, error) { return shellWith(name, "") }

// LivePage returns the page with no data, which it gets from a [Live] over a WebSocket. socketOrigin,
// such as ws://127.0.0.1:8000, is all that the page may connect to.
func LivePage(socketOrigin string) (string, error) {
	s, err := shellWith("…", socketOrigin)
	if err != nil {
		return "", err
	}
	return s.before + s.after, nil
}

// shellWith returns the shell of a live page, or of an offline one if socketOrigin is empty.
func shellWith(name, socketOrigin string) (*shell, error) {
	sheets, sources := slices.DeleteFunc(filesMatching("*.css"), isLive), scripts()
	if socketOrigin != "" { // the live files extend the others, so they follow them
		sheets = append(sheets, filesMatching("live*.css")...)
		sources = slices.Insert(sources, len(sources)-1, filesMatching("live*.js")...)
	}
	styles, styleErr := readFiles[string](sheets)
	code, codeErr := readFiles[template.JS](sources)
	loader, loaderErr := loaderOf(code)
	if err := errors.Join(styleErr, codeErr, loaderErr); err != nil {
		return nil, err
	}
	style := strings.Join(styles, "")
	return fillTemplate(name, policyFor(style, append(code, template.JS(loader)), socketOrigin), style, loader)
}

// readFiles returns the texts of some of the page's files.
func readFiles[T ~string](names []string) (texts []T, err error) {
	for _, name := range names {
		text, err := pageFiles.ReadFile("page/" + name)
		if err != nil {
			return nil, err
		}
		texts = append(texts, T(strings.ReplaceAll(string(text), "\r\n", "\n"))) // browsers normalise line endings before they hash a script
	}
	return texts, nil
}

// policyFor returns a Content Security Policy that allows only a style and some scripts, by hash.
// It forbids every request, but those to socketOrigin.
func policyFor(style string, code []template.JS, socketOrigin string) string {
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; "
	if socketOrigin != "" {
		policy += "connect-src " + socketOrigin + "; "
	}
	policy += "style-src " + hashSource(style) + "; script-src"
	for _, script := range code {
		policy += " " + hashSource(string(script))
	}
	return policy
}

func fillTemplate(name, policy, style, script string) (*shell, error) {
	source, err := readFiles[string]([]string{"page.html"})
	if err != nil {
		return nil, err
	}
	t, err := template.New("page").Parse(source[0])
	if err != nil {
		return nil, err
	}
	content := struct {
		Name, Policy string
		Style        template.CSS
		Script       template.JS
		Data         template.HTML
	}{name, policy, template.CSS(style), template.JS(script), dataPlaceholder}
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

// size returns the size of the whole page, in bytes, given the size of its data before base64 encoding.
func (s *shell) size(data int64) int64 { return int64(len(s.before)+len(s.after)) + (data+2)/3*4 }

func (s *shell) write(w io.Writer, data []byte) error {
	page := base64.StdEncoding.AppendEncode(append(make([]byte, 0, s.size(int64(len(data)))), s.before...), data)
	_, err := w.Write(append(page, s.after...))
	return err
}
