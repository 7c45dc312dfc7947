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

// tone is a way of showing text.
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

// span is text in one tone. The text may be a user's: the printer keeps it from steering the terminal.
type styled struct {
	style style
	text  string
}

func (t style) f(format string, args ...any) styled { return styled{t, fmt.Sprintf(format, args...)} }
func (t style) s(text string) styled                { return styled{t, text} }

// printer writes styled lines to one stream.
type printer struct {
	w       io.Writer
	styles  map[style]lipgloss.Style // nil without colour
	err     error
	program string // its name, for hints
}

func newPrinter(w io.Writer, color string) *printer {
	p := &printer{w: w}
	if color == "always" || color != "never" && isTerminal(w) && os.Getenv("NO_COLOR") == "" {
		r := lipgloss.NewRenderer(w)
		r.SetColorProfile(termenv.ANSI) // the terminal's own palette, and no question to it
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

// columns returns the width of the printer's terminal as it is now, or 80 where that is not known.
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
		text := report.Harmless(s.text)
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

// Write passes on text that is no user's, and keeps the error as write does.
func (p *printer) Write(text []byte) (int, error) {
	p.write(string(text))
	return len(text), nil
}

func (p *printer) line(spans ...styled) { p.write(strings.TrimRight(p.render(spans...), " ") + "\n") }

// json writes a value on one line. What could steer a terminal is escaped, which changes no string.
func (p *printer) json(value any) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if p.err = encoder.Encode(value); p.err == nil {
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
			if i < len(row)-1 { // a last cell pushes nothing aside
				widths[i] = max(widths[i], lipgloss.Width(report.Harmless(cell.text)))
			}
		}
	}
	for _, row := range rows {
		line := []styled{plain.s("  ")}
		for i, cell := range row {
			if widths[i] > 0 || cell.text != "" {
				line = append(line, cell, plain.s(strings.Repeat(" ", max(widths[i]-lipgloss.Width(report.Harmless(cell.text)), 0)+2)))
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
