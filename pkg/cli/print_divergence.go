package cli

import (
	"strings"

	"github.com/lsd/lsd/internal/outputs/report"
)

// printSections prints the sections that have rows, indented to go under a headline. The first
// column holds names in a section with a title, and labels in one without.
func printSections(p *printer, sections ...report.Section) {
	for _, s := range sections {
		rows := make([][]styled, len(s.Rows))
		for i, row := range s.Rows {
			for k, cell := range row {
				if row[0] == "hint" && s.Title == "" {
					cell = p.withProgramName(cell)
				}
				cellStyle := faint
				switch {
				case k > 0 && k == len(row)-1:
					cellStyle = plain
				case k == 0 && len(row) > 1 && s.Title != "" && !strings.HasPrefix(cell, " "):
					cellStyle = accent
				}
				rows[i] = append(rows[i], cellStyle.s(when(k == 0 && s.Title != "", "  ")+cell))
			}
		}
		if s.Title == "" {
			p.table(rows)
		} else {
			p.section("  "+s.Title, rows)
		}
	}
}

func printHint(p *printer, hint string) {
	p.line()
	p.line(faint.s("  hint: "), plain.s(p.withProgramName(hint)))
}
