package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
	"golang.org/x/term"

	"github.com/lsd/lsd/internal/outputs/report"
)

// style is a colour or weight of terminal text.
type style int

const (
	plain style = iota
	strong
	faint
	good
	bad
	caution
	accent
)

// styled is a piece of text in one style. The text may come from a user, because the printer
// escapes its control characters.
type styled struct {
	style style
	text  string
}

// f formats text in this style, as in plain.f("%d ticks", n).
func (t style) f(format string, args ...any) styled { return styled{t, fmt.Sprintf(format, args...)} }

// s returns text in this style, as in bad.s("error: ").
func (t style) s(text string) styled { return styled{t, text} }

// printer writes styled lines to one stream.
type printer struct {
	w       io.Writer
	styles  map[style]lipgloss.Style // nil without colour
	err     error                    // the first write error
	program string                   // the program's name, for hints
}

func newPrinter(w io.Writer, color string) *printer {
	p := &printer{w: w}
	if color == "always" || color != "never" && isTerminal(w) && os.Getenv("NO_COLOR") == "" {
		r := lipgloss.NewRenderer(w)
		r.SetColorProfile(termenv.ANSI) // use the terminal's own palette, and do not query the terminal
		foreground := func(color string) lipgloss.Style { return r.NewStyle().Foreground(lipgloss.Color(color)) }
		p.styles = map[style]lipgloss.Style{
			strong: r.NewStyle().Bold(true), faint: r.NewStyle().Faint(true),
			good: foreground("2").Bold(true), bad: foreground("1").Bold(true), caution: foreground("3").Bold(true), accent: foreground("6"),
		}
	}
	return p
}

// isTerminal reports whether w is a terminal that obeys escape sequences.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// columns returns the current width of the printer's terminal, or 80 if it is unknown.
func (p *printer) columns() int {
	if file, ok := p.w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}

func (p *printer) render(spans ...styled) string {
	var b strings.Builder
	for _, s := range spans {
		text := report.EscapeControls(s.text)
		if style, ok := p.styles[s.style]; ok && text != "" {
			text = style.Render(text)
		}
		b.WriteString(text)
	}
	return b.String()
}

func (p *printer) write(text string) {
	_, err := io.WriteString(p.w, text)
	p.err = cmp.Or(p.err, err)
}

// Write writes text without escaping it, so it must not come from a user. An error is kept in
// p.err.
func (p *printer) Write(text []byte) (int, error) {
	p.write(string(text))
	return len(text), nil
}

func (p *printer) line(spans ...styled) { p.write(strings.TrimRight(p.render(spans...), " ") + "\n") }

// json writes a value on one line. Control characters become JSON escapes, so every string decodes
// unchanged.
func (p *printer) json(value any) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	p.err = encoder.Encode(value)
	if p.err == nil {
		p.write(report.EscapeControlsWith(strings.TrimSuffix(text.String(), "\n"), func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }) + "\n")
	}
}

// table writes rows in aligned columns, indented.
func (p *printer) table(rows [][]styled) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 { // the last cell of a row does not widen its column
				widths[i] = max(widths[i], lipgloss.Width(report.EscapeControls(cell.text)))
			}
		}
	}
	for _, row := range rows {
		line := []styled{plain.s("  ")}
		for i, cell := range row {
			if widths[i] > 0 || cell.text != "" {
				line = append(line, cell, plain.s(strings.Repeat(" ", max(widths[i]-lipgloss.Width(report.EscapeControls(cell.text)), 0)+2)))
			}
		}
		p.line(line...)
	}
}

// section writes a titled table, unless it has no rows.
func (p *printer) section(title string, rows [][]styled) {
	if len(rows) > 0 {
		p.line()
		p.line(strong.s(title))
		p.table(rows)
	}
}
