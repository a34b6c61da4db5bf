package redact

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/rawjson"
)

// deepestLookahead is how deep in JSON a value is still read ahead of its turn. Each level reads it again, so this keeps the work linear.
const deepestLookahead = 48

func (w *walker) mayLookAhead() bool { return w.decoder.StackDepth() <= deepestLookahead }

// place is what the JSON around a value says of it.
type place struct {
	// key says what the value holds. It may be an outer object's, or a column's heading.
	key []byte
	// grid is the table that an array here would be a row of, if isRow is set, or else the rows of.
	grid  *grid
	isRow bool
	// isEncoded is set where a string may be base64, of mediaType.
	isEncoded bool
	mediaType string
	// isRichText is set for Notion's array of runs. cuts are what goes from one run, given the others.
	isRichText bool
	cuts       []span
	// siblings are those of the member that the value is, if it is one.
	siblings *siblings
}

// plainName makes column_names and columnNames one.
func plainName(key []byte) string {
	const longestKnown = 16
	if len(key) > longestKnown {
		return ""
	}
	return strings.ToLower(strings.ReplaceAll(string(key), "_", ""))
}

// isWrapper reports whether a member only holds its object's value, as in {"SSN": {"rich_text": [{"plain_text": …}]}}.
func isWrapper(name string) bool {
	switch name {
	case "richtext", "title", "text", "content", "plaintext", "number", "formula", "string", "rollup", "array", "select", "multiselect",
		"results", "name", "refname", "value", "values", "v", "raw", "formatted", "displayvalue", "stringvalue", "home", "work", "primary":
		return true
	}
	return false
}

// siblings are the members of one object, read ahead once if one needs another.
type siblings struct {
	start int
	// outer are the siblings of the object itself, if it is a member.
	outer  *siblings
	values []gjson.Result
	byName map[string]gjson.Result
	// headers are the lists of columns among them, once a table has asked.
	headers *headers
}

func (w *walker) readSiblings(of *siblings) {
	if of.byName != nil {
		return
	}
	of.byName = map[string]gjson.Result{}
	decoder := rawjson.NewDecoder(w.source[of.start:])
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() == '"' {
		var raw jsontext.Value
		if raw, err = decoder.ReadValue(); err != nil {
			break
		}
		name := plainName(unquote(raw))
		if raw, err = decoder.ReadValue(); err == nil && len(raw) <= longestSibling {
			of.byName[name] = gjson.ParseBytes(raw)
			of.values = append(of.values, of.byName[name])
		}
	}
}

// sibling returns the members that have these plain names.
func (w *walker) sibling(of *siblings, names ...string) (found []gjson.Result) {
	w.readSiblings(of)
	for _, name := range names {
		if member, exists := of.byName[name]; exists {
			found = append(found, member)
		}
	}
	return found
}

// longestSibling is room for the description of some thousand columns.
const longestSibling = 1 << 20

// placeOfMember returns the place of the value that comes next, under a key of the object at outer.
func (w *walker) placeOfMember(outer place, key []byte, others *siblings) place {
	name, kind := plainName(key), w.decoder.PeekKind()
	at := place{key: key, siblings: others}
	if isWrapper(name) {
		at.cuts = outer.cuts
		if w.personal.says(outer.key) {
			at.key = outer.key
		}
	}
	switch {
	case kind == '"' && slices.Contains([]string{"blob", "base64", "contentbytes", "data", "content"}, name):
		at.isEncoded = name != "data" && name != "content"
		if w.mayLookAhead() && looksEncoded(w.ahead()) {
			at.mediaType = firstText(w.sibling(others, "mimetype", "mediatype", "contenttype"))
			at.isEncoded = at.isEncoded || isTextType(strings.ToLower(at.mediaType)) || firstText(w.sibling(others, "encoding")) == "base64"
		}
	case !w.readsTables:
	case outer.isRow && slices.Contains([]string{"cells", "values", "f", "row", "tablerow"}, name):
		at.grid, at.isRow = outer.grid, true
	case kind == '[' && (name == "richtext" || name == "title"):
		at.isRichText = true
	case !w.mayLookAhead():
	case kind == '[' && (name == "rows" || bytes.HasPrefix(bytes.TrimLeft(w.ahead()[1:], whitespace), []byte("["))):
		at.grid = &grid{columns: w.columnsOfRows(others)}
	case kind == '"' && (name == "value" || name == "text") && !w.personal.says(at.key):
		for _, other := range w.sibling(others, "name", "key", "label", "field", "fieldname", "fieldid", "property", "column", "title", "type") {
			if w.personal.isBareLabel([]byte(other.Str)) {
				at.key = []byte(other.Str)
			}
		}
	}
	return at
}

const whitespace = " \t\r\n"

// ahead returns the text from the value that comes next.
func (w *walker) ahead() []byte { return bytes.TrimLeft(w.source[w.last.end:], whitespace+":,") }

// looksEncoded tells from a string's beginning that it is no prose.
func looksEncoded(raw []byte) bool {
	const enough = 16
	beginning, _, _ := bytes.Cut(raw[1:min(len(raw), enough)], []byte(`"`))
	return !bytes.ContainsAny(beginning, " ,.:@")
}

func firstText(values []gjson.Result) string {
	for _, value := range values {
		if value.Type == gjson.String {
			return value.Str
		}
	}
	return ""
}

// peekArray returns the items of the array that comes next, if it is whole and may be read ahead.
func (w *walker) peekArray() []gjson.Result {
	if !w.mayLookAhead() {
		return nil
	}
	raw, err := rawjson.NewDecoder(w.ahead()).ReadValue()
	if err != nil || len(raw) > longestSibling {
		return nil
	}
	return gjson.ParseBytes(raw).Array()
}

// cutsIn finds personal data in the runs of a rich text as one text, and returns each run's share of it.
func (w *walker) cutsIn(runs []gjson.Result, key []byte) [][]span {
	if len(runs) < 2 {
		return nil
	}
	var whole []byte
	starts := make([]int, len(runs)+1)
	for i, run := range runs {
		whole = append(whole, firstText(gjson.GetMany(run.Raw, "plain_text", "text.content"))...)
		starts[i+1] = len(whole)
	}
	cuts := make([][]span, len(runs))
	for _, found := range w.personal.find(whole, key) {
		first, _ := slices.BinarySearch(starts, found.start+1)
		for i := first - 1; i < len(runs) && starts[i] < found.end; i++ {
			cuts[i] = append(cuts[i], span{max(found.start, starts[i]) - starts[i], min(found.end, starts[i+1]) - starts[i]})
		}
	}
	return cuts
}
