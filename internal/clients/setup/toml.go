package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"nsx/internal/rawjson"
)

// tomlFormat edits TOML by whole lines, since no library writes a document back as it read it.
type tomlFormat struct{ section string }

var errNoTable = errors.New("it is not a [table] of its own")

// statement is a table's header or a key with its value.
type statement struct {
	// path is the full key, and table that of the header above.
	path, table []string
	isHeader    bool
	// A value's statement is text[start:end], without any comment after it.
	start, end int
}

func statementsOf(text string) ([]statement, error) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var all []statement
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		s := statement{isHeader: node.Kind != unstable.KeyValue}
		var key []string
		for parts := node.Key(); parts.Next(); {
			part := parts.Node()
			if key == nil {
				s.start = int(part.Raw.Offset)
			}
			key, s.end = append(key, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
		}
		if s.isHeader {
			table, key = key, nil
		} else {
			s.end = int(node.Raw.Offset + node.Raw.Length)
		}
		s.table, s.path = table, slices.Concat(table, key)
		all = append(all, s)
	}
	return all, parser.Error()
}

func isUnder(path, parent []string) bool {
	return len(path) >= len(parent) && slices.Equal(path[:len(parent)], parent)
}

// lines is a run of whole lines.
type lines struct {
	start, end int
	isTable    bool
}

func (s statement) lines(text string) lines {
	end := len(text)
	if at := strings.IndexByte(text[s.end:], '\n'); at >= 0 {
		end = s.end + at + 1
	}
	return lines{strings.LastIndexByte(text[:s.start], '\n') + 1, end, s.isHeader}
}

// linesUnder returns all that defines a key. Comments after a table's last value belong to what follows.
func linesUnder(text string, path ...string) ([]lines, error) {
	all, err := statementsOf(text)
	var runs []lines
	inRun := false
	for _, s := range all {
		switch {
		case !isUnder(s.path, path):
			inRun = false
		case inRun && isUnder(s.table, path):
			runs[len(runs)-1].end = s.lines(text).end
		default:
			runs, inRun = append(runs, s.lines(text)), s.isHeader
		}
	}
	return runs, err
}

// cut takes lines out, each table with the empty line above it.
func cut(text string, runs []lines) string {
	for _, run := range slices.Backward(runs) {
		before := text[:run.start]
		if shorter := trimLineEnd(before); run.isTable && strings.HasSuffix(shorter, "\n") {
			before = shorter
		}
		if !strings.HasSuffix(text[:run.end], "\n") {
			before = trimLineEnd(before)
		}
		text = before + text[run.end:]
	}
	return text
}

func trimLineEnd(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

// assignment returns key = value, on one line.
func assignment(key string, value jsontext.Value) (string, error) {
	var decoded any
	if err := json.Unmarshal(value, &decoded); err != nil {
		return "", err
	}
	if number, ok := decoded.(float64); ok {
		decoded = int64(number) // nsx writes only whole ones
	}
	var line strings.Builder
	err := toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]any{key: decoded})
	return trimLineEnd(line.String()), err
}

func (tomlFormat) parse(text string) (settings map[string]any, err error) {
	err = toml.Unmarshal([]byte(text), &settings)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := fault.Position()
		return nil, fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return settings, err
}

func (f tomlFormat) render(text, name string, entry rawjson.Object) (string, error) {
	quoted, err := assignment(name, jsontext.Value("0"))
	if err != nil {
		return "", err
	}
	table := []string{"[" + f.section + "." + strings.TrimSuffix(quoted, " = 0") + "]"}
	for _, member := range entry {
		line, err := assignment(member.Name, member.Value)
		if err != nil {
			return "", err
		}
		table = append(table, line)
	}
	return strings.Join(table, lineEnd(text)), nil
}

func (f tomlFormat) add(text, name string, entry rawjson.Object) (string, error) {
	table, err := f.render(text, name, entry)
	switch end := lineEnd(text); {
	case text == "":
		return table + end, err
	case strings.HasSuffix(text, "\n"):
		return text + end + table + end, err
	default:
		return text + end + end + table, err
	}
}

func (f tomlFormat) set(text, name, key string, value jsontext.Value) (string, error) {
	line, err := assignment(key, value)
	if err != nil {
		return "", err
	}
	table, path := []string{f.section, name}, []string{f.section, name, key}
	all, err := statementsOf(text)
	if err != nil {
		return "", err
	}
	for _, s := range all {
		if slices.Equal(s.path, path) && slices.Equal(s.table, table) {
			return text[:s.start] + line + text[s.end:], nil
		}
	}
	// It is new, or is spread over dotted keys or a table of its own.
	runs, err := linesUnder(text, path...)
	if err != nil {
		return "", err
	}
	text = cut(text, runs)
	all, err = statementsOf(text)
	for _, s := range slices.Backward(all) {
		if slices.Equal(s.table, table) {
			end := len(trimLineEnd(text[:s.lines(text).end]))
			return text[:end] + lineEnd(text) + line + text[end:], err
		}
	}
	return "", errNoTable
}

func (f tomlFormat) remove(text, name string, _ bool) (string, error) {
	runs, err := linesUnder(text, f.section, name)
	if err == nil && runs == nil {
		err = errNoTable
	}
	return cut(text, runs), err
}

func (f tomlFormat) swap(text, name, entry string) (changed, former string, err error) {
	runs, err := linesUnder(text, f.section, name)
	if err != nil {
		return "", "", err
	}
	if runs == nil || slices.ContainsFunc(runs, func(run lines) bool { return !run.isTable }) {
		return "", "", errNoTable
	}
	var tables []string
	for _, run := range runs {
		tables = append(tables, trimLineEnd(text[run.start:run.end]))
	}
	changed = cut(text, runs[1:])
	start := runs[0].start
	return changed[:start] + entry + changed[start+len(tables[0]):], strings.Join(tables, lineEnd(text)), nil
}
