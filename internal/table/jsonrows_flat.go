package table

import (
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// ReadFlat is a quick start for [JSONRows.Read]. Given the text after an array's opening
// bracket, it adds the objects that hold only plain values, and returns the text that is
// left for Read: from the first object that is nested, unusual or broken, or else the last.
func (r *JSONRows) ReadFlat(text string) (rest string, err error) {
	const sample = 256
	var members []flatMember
	rest = text
	for count := 1; ; count++ {
		var after string
		if members, after = r.scanFlat(skipSpace(rest), members[:0]); after == "" {
			return rest, nil
		}
		expected := &r.first
		for _, member := range members {
			c, err := r.nextColumn(expected, member.key)
			if err == nil {
				err = r.pad(c)
			}
			if err != nil {
				return "", err
			}
			c.quoted = c.quoted || member.isQuoted && member.cell != ""
			c.cells.add(member.cell)
			expected = &c.next
		}
		r.rows++
		if err := r.checkSize(); err != nil {
			return "", err
		}
		if rest = after; count == sample && r.rows == sample {
			r.expect(len(rest) / (len(text) - len(rest)))
		}
	}
}

// expect makes room for so many times the rows so far, which spares the columns their copying as they grow.
func (r *JSONRows) expect(times int) {
	rows := min((times+2)*r.rows, MaxRows, maxCells/max(len(r.columns), 1))
	for _, c := range r.columns {
		c.cells.text.Grow(c.cells.text.Len() * (times + times/4))
		c.cells.ends = append(make([]uint32, 0, rows), c.cells.ends...)
	}
}

type flatMember struct {
	// key is as it was written, in its quotes.
	key, cell string
	isQuoted  bool
}

// scanFlat reads one flat object and the comma after it. It returns the text from the next object on, or "".
func (r *JSONRows) scanFlat(text string, members []flatMember) (_ []flatMember, rest string) {
	likely := r.first
	for opening := byte('{'); text != "" && text[0] == opening; opening = ',' {
		var member flatMember
		if text = skipSpace(text[1:]); likely != nil && strings.HasPrefix(text, likely.key) {
			member.key, likely = likely.key, likely.next
		} else if _, size := flatString(text); size > 0 {
			member.key = text[:size]
		} else {
			return members, ""
		}
		if text = skipSpace(text[len(member.key):]); text == "" || text[0] != ':' {
			return members, ""
		}
		text = skipSpace(text[1:])
		cell, size := flatValue(text)
		if size == 0 {
			return members, ""
		}
		member.cell, member.isQuoted = cell, text[0] == '"'
		members, text = append(members, member), skipSpace(text[size:])
	}
	if len(members) == 0 || !strings.HasPrefix(text, "}") {
		return members, ""
	}
	text, hasComma := strings.CutPrefix(skipSpace(text[1:]), ",")
	if text = skipSpace(text); !hasComma || !strings.HasPrefix(text, "{") {
		return members, ""
	}
	return members, text
}

func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' && (text[0] == ' ' || text[0] == '\n' || text[0] == '\r' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// flatValue returns the cell of the value that text opens with, and the value's size, or 0.
// It leaves a number's exponent unread.
func flatValue(text string) (cell string, size int) {
	switch {
	case text == "":
		return "", 0
	case text[0] == '"':
		return flatString(text)
	case strings.HasPrefix(text, "null"):
		return "", len("null")
	case strings.HasPrefix(text, "true"):
		return "true", len("true")
	case strings.HasPrefix(text, "false"):
		return "false", len("false")
	case text[0] == '-':
		size++
	}
	whole := leadingDigits(text[size:])
	if whole == 0 || whole > 1 && text[size] == '0' {
		return "", 0
	}
	if size += whole; size < len(text) && text[size] == '.' {
		decimals := leadingDigits(text[size+1:])
		if decimals == 0 {
			return "", 0
		}
		size += 1 + decimals
	}
	return text[:size], size
}

func leadingDigits(text string) (count int) {
	for count < len(text) && text[count]-'0' <= 9 {
		count++
	}
	return count
}

func flatString(text string) (cell string, size int) {
	if text == "" || text[0] != '"' {
		return "", 0
	}
	isPlain := true
	for at := 1; at < len(text); at++ {
		switch b := text[at]; {
		case b == '"' && isPlain:
			return text[1:at], at + 1
		case b == '"':
			unquoted, err := jsontext.AppendUnquote(nil, text[:at+1])
			if err != nil {
				return "", 0
			}
			return string(unquoted), at + 1
		case b == '\\':
			isPlain = false
			at++
		case b < ' ', b >= utf8.RuneSelf:
			isPlain = false
		}
	}
	return "", 0
}
