package redact

import (
	"bytes"
	"slices"
)

var tableTag = lazily(`(?i)^<(/?)(table|tr|td|th)\b[^<>]*>`)

// htmlCells returns the cells of HTML tables that a header or a neighbour names. Notion writes a page's tables so.
func (f *finder) htmlCells(text []byte) (named []cell) {
	var columns, row [][]byte
	start := -1
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], '<')
		if next < 0 {
			return named
		}
		at += next
		const longestTag = 512
		tag := tableTag().FindSubmatch(text[at:min(at+longestTag, len(text))])
		if tag == nil {
			continue
		}
		if start >= 0 {
			var heading, before []byte
			if len(row) < len(columns) {
				heading = columns[len(row)]
			}
			if len(row) > 0 {
				before = row[len(row)-1]
			}
			if key := f.cellKey(heading, before); f.says(key) {
				named = append(named, cell{span{start, at}, key})
			}
			row, start = append(row, withoutTags(text[start:at])), -1
		}
		switch name := string(bytes.ToLower(tag[2])); {
		case name == "table":
			columns, row = nil, nil
		case name == "tr":
			if columns == nil && f.isHeader(row) {
				columns = slices.Clone(row)
			}
			row = nil
		case len(tag[1]) == 0:
			start = at + len(tag[0])
		}
	}
}

var anyTag = lazily(`<[^<>]*>`)

func withoutTags(text []byte) []byte {
	if bytes.IndexByte(text, '<') >= 0 {
		text = anyTag().ReplaceAll(text, nil)
	}
	return bytes.TrimSpace(text)
}
