package pages

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/table"
)

// preview is the guard's prompt, laid out for a page. It has every line of the
// prompt in its order, so that a page and a terminal ask the same question.
type preview []block

// block is lines of one kind. One of its fields is set.
type block struct {
	Heading, Warning, Remark string
	Items                    []item
	Table                    *lineTable
}

// item is an entry of a list. Field is set if it gives the value of one.
type item struct{ Field, Text string }

var fieldPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.\[\]]+$`) })

func itemOf(line string) item {
	if field, text, found := strings.Cut(line, ": "); found && fieldPath().MatchString(field) {
		return item{Field: field, Text: text}
	}
	return item{Text: line}
}

type lineTable struct {
	Header []cell
	Rows   [][]cell
}

type cell struct {
	Text, Column string
	IsAmount     bool
}

// What a prompt's lines begin with. No text of a user's can begin one.
const (
	warningMark = "Warning: "
	itemMark    = "- "
	rowMark     = "  | "
)

func previewOf(prompt string) preview {
	var blocks preview
	var hasHeading bool
	for line := range strings.SplitSeq(prompt, "\n") {
		last := new(block)
		if len(blocks) > 0 {
			last = &blocks[len(blocks)-1]
		}
		entry, isItem := strings.CutPrefix(line, itemMark)
		row, isRow := strings.CutPrefix(line, rowMark)
		switch {
		case line == "":
		case strings.HasPrefix(line, warningMark):
			blocks = append(blocks, block{Warning: line})
		case isItem && last.Items != nil:
			last.Items = append(last.Items, itemOf(entry))
		case isItem:
			blocks = append(blocks, block{Items: []item{itemOf(entry)}})
		case isRow && last.Table != nil:
			last.Table.Rows = append(last.Table.Rows, cellsOf(row, last.Table.Header))
		case isRow:
			blocks = append(blocks, block{Table: &lineTable{Header: cellsOf(row, nil)}})
		case hasHeading:
			blocks = append(blocks, block{Remark: line})
		default:
			blocks, hasHeading = append(blocks, block{Heading: line}), true
		}
	}
	return blocks
}

// cellsOf splits a row at its bars. A bar in a cell's text has a backslash before it.
func cellsOf(row string, header []cell) []cell {
	const firstAmount, otherFields = 2, "also"
	texts := strings.Split(row+" ", " | ")
	cells := make([]cell, max(len(texts), len(header)))
	for at := range cells {
		if at < len(texts) {
			cells[at].Text = strings.ReplaceAll(strings.TrimSpace(texts[at]), `\|`, "|")
		}
		if at < len(header) {
			cells[at].Column = header[at].Text
		}
		cells[at].IsAmount = at >= firstAmount && cmp.Or(cells[at].Column, cells[at].Text) != otherFields
	}
	return cells
}

// Heading says in one line what the write does.
func (p preview) Heading() string {
	for _, b := range p {
		if b.Heading != "" {
			return b.Heading
		}
	}
	return ""
}

// Gist tells one write from another in a list: by its totals and its first values.
func (p preview) Gist() string {
	const most = 4
	var parts []string
	for _, b := range p {
		if strings.HasPrefix(b.Remark, "Total") || strings.HasPrefix(b.Remark, "Debits ") {
			parts = slices.Insert(parts, 0, strings.TrimSuffix(b.Remark, "."))
		}
		for _, entry := range b.Items {
			if entry.Field != "" {
				parts = append(parts, entry.Field+" "+entry.Text)
			}
		}
	}
	if len(parts) > most {
		parts = append(parts[:most], "…")
	}
	return strings.Join(parts, " · ")
}

// Warnings counts them.
func (p preview) Warnings() (count int) {
	for _, b := range p {
		if b.Warning != "" {
			count++
		}
	}
	return count
}

// value is one value of a call's arguments, as JSON spells it.
type value struct{ Path, JSON string }

// mostValues bounds a page. A write may have 4 MB.
const mostValues = 20_000

// valuesOf lists a call's arguments, and opens one that holds JSON in a string.
func valuesOf(arguments jsontext.Value) (values []value, isCut bool) {
	var walk func(path string, node gjson.Result, depth int)
	walk = func(path string, node gjson.Result, depth int) {
		const deepest = 8
		if inner := jsontext.Value(node.Str); depth == 1 && inner.Kind() == '{' && inner.IsValid() {
			node = gjson.Parse(node.Str)
		}
		members := 0
		if node.Type == gjson.JSON && depth < deepest {
			node.ForEach(func(key, member gjson.Result) bool {
				members++
				if node.IsArray() {
					walk(fmt.Sprintf("%s[%d]", path, members), member, depth+1)
				} else {
					walk(strings.TrimPrefix(path+"."+pathStep(key), "."), member, depth+1)
				}
				return !isCut
			})
		}
		if members > 0 || depth == 0 {
			return
		}
		isCut = len(values) == mostValues
		if !isCut {
			values = append(values, value{Path: path, JSON: spelling(node)})
		}
	}
	walk("", gjson.ParseBytes(bytes.TrimSpace(arguments)), 0)
	return values, isCut
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w{1,60}$`) })

// pathStep quotes a name that could pass for a path, and cuts one that each value below it would repeat.
func pathStep(key gjson.Result) string {
	if plainName().MatchString(key.Str) {
		return key.Str
	}
	return table.Quote(key.Str, 60)
}

func spelling(node gjson.Result) string {
	if node.Type == gjson.String {
		return table.Quote(node.Str, 0)
	}
	return node.Raw
}
