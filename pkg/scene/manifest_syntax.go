package scene

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/lsd/lsd/internal/base/charset"
	tabletext "github.com/lsd/lsd/internal/formats/table/text"
	"github.com/lsd/lsd/pkg/fault"
)

// document parses a manifest's normalised text as JSON if it is valid JSON, and otherwise as YAML.
func (m *manifest) document(text []byte) (*yaml.Node, error) {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fault.New(fault.Scene, "expected UTF-8 text, found another encoding").At(fmt.Sprintf("%s:%d", m.file, number)).Hintf("save the file as UTF-8")
		}
	}
	if json.Valid(text) {
		return jsonNode(text), nil
	}
	var doc, extra yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&doc)
	if errors.Is(err, io.EOF) {
		return nil, fault.New(fault.Scene, "the manifest is empty").At(m.file).Hintf("`lsd init` writes one to start from")
	}
	for err == nil {
		err = decoder.Decode(&extra)
		if err == nil && !isNull(extra.Content[0]) {
			return nil, fault.New(fault.Scene, "a second document starts here").At(m.place(&extra)).Hintf("keep one scene in a file")
		}
	}
	if strings.Contains(err.Error(), "exceeded max depth") {
		return nil, m.tooDeep()
	}
	isJSON := strings.HasSuffix(strings.ToLower(m.file), ".json")
	switch {
	// YAML reads JSON with trailing commas and single quotes, but takes a comment for part of a key.
	case isJSON && (!errors.Is(err, io.EOF) || hasSlashComment(&doc)):
		return nil, m.badJSON(text)
	case errors.Is(err, io.EOF):
		return doc.Content[0], nil
	}
	place, message := m.file, strings.TrimPrefix(err.Error(), "yaml: ")
	if parts := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(message); parts != nil {
		line, _ := strconv.Atoi(parts[1]) // it is all digits
		message = parts[2]
		if parserProblem.MatchString(message) {
			line = min(line+1, 1+bytes.Count(bytes.TrimRight(text, "\n"), []byte("\n"))) // the end of the text counts as one more
		}
		place = m.file + ":" + strconv.Itoa(line)
	}
	e := fault.New(fault.Scene, "not valid YAML: %s", message).At(place)
	if before, _, found := bytes.Cut(text, []byte("\u00a0")); found {
		return nil, e.Hintf("line %d has a no-break space, which YAML does not take for a space; retype it", 1+bytes.Count(before, []byte("\n")))
	}
	return nil, e.Hintf("check the brackets, quotes and indentation (spaces, not tabs) at and near this place")
}

// parserProblem matches the errors of the YAML library's parser. Unlike its scanner, that counts lines from 0.
var parserProblem = regexp.MustCompile(`^(did not find expected (',' or|'-' indicator|<|key|node content)|found (duplicate %|incompatible YAML|undefined tag))`)

// normalizeText converts a manifest to UTF-8 with LF line endings. It also removes a DOS
// end-of-file byte and a Markdown code fence.
func normalizeText(text []byte) []byte {
	text, _ = charset.Decode(text) // release 1 reads a manifest with U+FFFD in place of any damage
	text = bytes.TrimSuffix(text, []byte{0x1a})
	text = []byte(tabletext.TrimCodeFence(string(text)))
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

func hasSlashComment(n *yaml.Node) bool {
	isComment := n.Kind == yaml.ScalarNode && n.Style == 0 && (strings.Contains(n.Value, "//") || strings.Contains(n.Value, "/*"))
	return isComment || slices.ContainsFunc(n.Content, hasSlashComment)
}

func (m *manifest) badJSON(text []byte) error {
	err, line := json.Unmarshal(text, new(json.RawMessage)), 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line += bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
	}
	return fault.New(fault.Scene, "not valid JSON: %w", err).At(fmt.Sprintf("%s:%d", m.file, line)).
		Hintf("check the brackets, quotes and commas; JSON has no comments, and a YAML manifest does")
}

// jsonNode returns valid JSON as a YAML tree. The YAML parser cannot be used, because it
// refuses some of JSON's escapes and layouts.
func jsonNode(text []byte) *yaml.Node {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	root := &yaml.Node{}
	open, line, counted := []*yaml.Node{root}, 1, int64(0)
	for {
		token, err := decoder.Token()
		if err != nil {
			return root.Content[0]
		}
		line += bytes.Count(text[counted:decoder.InputOffset()], []byte("\n"))
		counted = decoder.InputOffset()
		parent, n := open[len(open)-1], &yaml.Node{Kind: yaml.ScalarNode, Line: line}
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			n.Kind = yaml.MappingNode
			open = append(open, n)
		case json.Delim('['):
			n.Kind = yaml.SequenceNode
			open = append(open, n)
		case nil:
			n.Value = "null"
		default:
			n.Value = fmt.Sprint(token)
			if _, isText := token.(string); isText {
				n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle
			}
		}
		parent.Content = append(parent.Content, n)
	}
}

// isJSONManifest tells a manifest from a table of rows or of columns, by the keys at its top.
func isJSONManifest(text []byte) bool {
	text = normalizeText(text)
	if !json.Valid(text) {
		return len(bytes.TrimSpace(text)) == 0 || regexp.MustCompile(`\bmembers["']?\s*:`).Match(text)
	}
	var top map[string]json.RawMessage
	if json.Unmarshal(text, &top) != nil {
		return false
	}
	for key := range top {
		_, likeMembers := fault.Nearest(key, []string{"members"})
		if key == "members" || top["oid"] == nil && (likeMembers || key != "name" && slices.Contains(manifestKeys(), key)) {
			return true
		}
	}
	return len(top) == 0
}
