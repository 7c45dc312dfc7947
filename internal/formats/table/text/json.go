package text

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/lsd/lsd/internal/base/charset"
	"github.com/lsd/lsd/internal/formats/table/column"
	"github.com/lsd/lsd/internal/formats/table/literal"
	"github.com/lsd/lsd/pkg/fault"
)

const jsonSpace = " \t\r\n"

// looksLikeJSON tells JSON, even if it is malformed, from a CSV title such as "[draft]".
func looksLikeJSON(s string) bool {
	for strings.HasPrefix(s, "//") || strings.HasPrefix(s, "#") {
		_, s, _ = strings.Cut(s, "\n")
		s = strings.TrimLeft(s, jsonSpace)
	}
	rest, isArray := strings.CutPrefix(s, "[")
	if !isArray {
		return strings.HasPrefix(s, "{") || strings.HasPrefix(s, "/*")
	}
	rest = strings.TrimLeft(rest, jsonSpace)
	return rest == "" || strings.IndexByte(`{[]"/-0123456789`, rest[0]) >= 0
}

// jsonFile turns a file's values into rows.
type jsonFile struct {
	*records
	file, text   string
	offset, line int // the position that lineAt last looked up
	faults       fault.List
	pastLimit    bool
}

// readJSON reads an array of objects, objects one after another, or one object
// that holds a whole table.
func readJSON(file, text string) (*column.Source, error) {
	j := &jsonFile{records: newRecords(), file: file, text: text, line: 1}
	var scratch []byte
	isDataFrame := false
	for start, first := j.skipGap(0), true; start < len(text); first = false {
		v := jsonValue{text[start:valueEnd(text, start)], start}
		scratch = append(scratch[:0], v.text...)
		if !json.Valid(scratch) && !json.Valid(maskNonFinite(v.text)) {
			err, offset := syntaxFault(maskNonFinite(v.text))
			j.fail(start+offset, err)
			break
		}
		start = j.skipGap(start + len(v.text))
		if first && start == len(text) && v.isObject() {
			isDataFrame = j.addDataFrame(v)
		}
		switch {
		case isDataFrame:
		case v.isArray():
			j.addObjects(v)
		default:
			j.addObject(v)
		}
	}
	source := j.source("JSON")
	// After a fault in a data frame's layout, no row can be trusted.
	source.RowErrors = j.faults.Err()
	if source.RowErrors != nil && (isDataFrame || j.pastLimit) {
		return nil, source.RowErrors
	}
	return source, nil
}

// Object reads one JSON object as a table of one row, and leaves out its nulls. Its faults
// have no place.
func Object(object []byte) (*column.Source, error) {
	if !json.Valid(object) {
		err, _ := syntaxFault(object)
		return nil, err
	}
	v := jsonValue{text: strings.Trim(string(object), jsonSpace)}
	if !utf8.Valid(object) {
		return nil, literal.CheckUTF8(v.text)
	}
	if !v.isObject() {
		return nil, notObject(v)
	}
	r := newRecords()
	r.lines = []int32{1}
	for key, property := range v.properties() {
		if property.text == "null" { // a data frame gives every row the keys of all the rows
			continue
		}
		if err := r.set(key, property.entry()); err != nil {
			return nil, err
		}
	}
	return r.source("JSON"), nil
}

// nonFinite swaps the words that Python writes for NaN and the infinities for valid JSON of the same length.
var nonFinite = strings.NewReplacer("NaN", "[ ]", "-Infinity", "[       ]", "Infinity", "[      ]")

// maskNonFinite returns text to validate in place of a value. Those words are then cells like any
// other, which a log keeps and a port refuses.
func maskNonFinite(value string) []byte { return []byte(nonFinite.Replace(value)) }

// syntaxFault explains why data is not JSON, and says at which offset.
func syntaxFault(data []byte) (*fault.Error, int) {
	err := json.Unmarshal(data, new(json.RawMessage))
	offset := 0
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		offset = max(0, int(syntax.Offset)-1)
	}
	if strings.HasSuffix(err.Error(), "exceeded max depth") {
		return column.Exceeded("levels of nesting", column.MaxJSONDepth).Hintf("check that the brackets are closed"), offset
	}
	return fault.New(fault.Scene, "expected JSON: %w", err).
		Hintf("JSON has double quotes, closed brackets, and no inner comments or trailing commas"), offset
}

func notObject(v jsonValue) *fault.Error {
	return literal.Expected("a JSON object", literal.Quote(v.text)).
		Hintf(`write names with their values, as in {"name": 1}`)
}

// skipGap moves past the space, commas and comment lines between top-level values.
func (j *jsonFile) skipGap(offset int) int {
	rest := j.text[offset:]
	for {
		rest = strings.TrimLeft(rest, jsonSpace+","+charset.BOM)
		if !strings.HasPrefix(rest, "#") && !strings.HasPrefix(rest, "//") {
			return len(j.text) - len(rest)
		}
		end := strings.IndexAny(rest, "\r\n")
		if end < 0 {
			return len(j.text)
		}
		rest = rest[end:]
	}
}

// lineAt returns the line of an offset, quickly if it is near the last.
func (j *jsonFile) lineAt(offset int) int {
	if offset >= j.offset {
		j.line += countLines(j.text[j.offset:offset])
	} else {
		j.line -= countLines(j.text[offset:j.offset])
	}
	j.offset = offset
	return j.line
}

func (j *jsonFile) fail(offset int, err *fault.Error) {
	if err != nil && !j.pastLimit { // every further cell would repeat it
		j.pastLimit = err.Code == fault.Limit
		j.faults.Add(err.At(linePlace(j.file, j.lineAt(offset))))
	}
}

func (j *jsonFile) addObjects(array jsonValue) {
	for element := range array.children() {
		j.addObject(element)
	}
}

func (j *jsonFile) addObject(v jsonValue) {
	if !v.isObject() {
		j.fail(v.offset, notObject(v))
		return
	}
	j.fail(v.offset, j.addRow(j.lineAt(v.offset)))
	for key, property := range v.properties() {
		j.fail(property.offset, j.set(key, property.entry()))
	}
}
