package text

import (
	"slices"

	"github.com/lsd/lsd/internal/formats/table/column"
)

// maxTitles is how many rows of titles and notes may stand above the header.
const maxTitles = 16

// headerIndex returns which record is the header, or -1. Rows such as
// "Author;Kim" have the shape of one, so a row of familiar names below them wins.
func headerIndex(records []sampledRecord, delimiter byte) int {
	header := headerByShape(records, delimiter)
	var shaped []string
	if header >= 0 {
		shaped = records[header].cells
	}
	if delimiter == whitespace || hasName(shaped, "oid") {
		return header
	}
	widestRow := 0 // of those passed that can be no header
	for i := header + 1; i < min(len(records), maxTitles+1); i++ {
		cells := records[i].cells
		if !looksLikeHeader(cells) {
			widestRow = max(widestRow, countNonEmpty(cells))
			continue
		}
		// Any of these but oid could be an object's name, so the row above must be a poor header.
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

// headerByShape takes a record for a title if it is a lone cell, or prose in
// fewer cells than the header has.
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
