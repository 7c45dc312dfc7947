package text

import (
	"slices"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// maxTitles is how many rows of titles and notes may stand above the header.
const maxTitles = 16

// headerIndex returns the index of the header record, or -1. A title row such as
// "Author;Kim" can look like a header, so a later row with familiar column names takes
// priority.
func headerIndex(records []sampledRecord, delimiter byte) int {
	header := headerByShape(records, delimiter)
	var shaped []string
	if header >= 0 {
		shaped = records[header].cells
	}
	if delimiter == whitespace || hasName(shaped, "oid") {
		return header
	}
	widestRow := 0 // the widest row so far that cannot be a header
	for i := header + 1; i < min(len(records), maxTitles+1); i++ {
		cells := records[i].cells
		if !looksLikeHeader(cells) {
			widestRow = max(widestRow, countNonEmpty(cells))
			continue
		}
		// Unlike oid, these words could be values. They count only if the header found so far is
		// narrower or repeats a name.
		familiar := hasName(cells, "name", "x", "position", "position_x", "tick", "time", "timestamp") && (usedWidth(cells) > usedWidth(shaped) || hasRepeats(shaped))
		if countNonEmpty(cells) > max(widestRow, 1) && !hasRepeats(cells) && (familiar || hasName(cells, "oid")) {
			return i
		}
	}
	return header
}

func hasName(cells []string, names ...string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return slices.Contains(names, column.NormalizeName(cell)) })
}

func hasRepeats(cells []string) bool {
	names := slices.DeleteFunc(slices.Sorted(slices.Values(cells)), func(cell string) bool { return cell == "" })
	return len(slices.Compact(names)) < countNonEmpty(cells)
}

// headerByShape finds the header by skipping title rows. A title is a single cell, or
// prose in fewer cells than the header has.
func headerByShape(records []sampledRecord, delimiter byte) int {
	header, widestTitle := -1, 0
	for i, r := range records[:min(len(records), maxTitles+1)] {
		n := countNonEmpty(r.cells)
		if looksLikeHeader(r.cells) && n > widestTitle && (header < 0 || i+1 < len(records)) {
			header = i
		}
		if i+1 == len(records) || delimiter == whitespace {
			break
		}
		next := records[i+1].cells
		// A spreadsheet pads a note with empty cells to the width of the table.
		padded := len(r.cells) == len(next) && 2*n <= countNonEmpty(next) && looksLikeHeader(next)
		startsTable := header == i && fitsHeader(len(next), usedWidth(next), r.cells)
		if n > 1 && !padded && (startsTable || areIdentifiers(r.cells)) {
			break
		}
		widestTitle = max(widestTitle, n)
	}
	return header
}
