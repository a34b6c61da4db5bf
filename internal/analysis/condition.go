package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/table"
)

// maxConditionParts bounds the work of reading a condition. A list after "in" may be any length.
const maxConditionParts = 200

// test reports whether a row meets a condition.
type test func(row int) bool

// conditions reads conditions on one table, as people type them: names and
// values need quotes only where they could be read in two ways.
type conditions struct {
	table *table.Table
	parts int
	// used are the columns that were tested.
	used []*table.Column
}

func (p *conditions) parse(text string) (test, error) {
	p.parts++
	if p.parts > maxConditionParts {
		return nil, fmt.Errorf("the conditions have more than %d parts; list the values with `in (a, b, c)`", maxConditionParts)
	}
	text = strings.TrimSpace(text)
	for _, word := range []string{"or", "and"} {
		if left, right, found := p.split(text, word); found {
			first, firstErr := p.parse(left)
			second, secondErr := p.parse(right)
			if word == "or" {
				return func(row int) bool { return first(row) || second(row) }, cmp.Or(firstErr, secondErr)
			}
			return func(row int) bool { return first(row) && second(row) }, cmp.Or(firstErr, secondErr)
		}
	}
	if inner, ok := enclosed(text); ok {
		return p.parse(inner)
	}
	if size := wordsAt(text, 0, "not"); size > 0 && !p.startsWithColumn(text) {
		inner, err := p.parse(text[size:])
		return negate(inner), err
	}
	return p.comparison(text)
}

func negate(t test) test { return func(row int) bool { return !t(row) } }

// split cuts at the first "and" or "or" that stands between two conditions,
// and so not at those of "Smith and Sons" or "between 1 and 5".
func (p *conditions) split(text, word string) (left, right string, found bool) {
	mask := masked(text)
	for at := range len(mask) {
		size := wordsAt(mask, at, word)
		if size == 0 {
			continue
		}
		left, right = text[:at], strings.TrimSpace(text[at+size:])
		if looksLikeCondition(left) && (p.startsWithColumn(right) || looksLikeCondition(beforeConnective(right))) {
			return left, right, true
		}
	}
	return "", "", false
}

func beforeConnective(text string) string {
	mask := masked(text)
	for at := range len(mask) {
		if wordsAt(mask, at, "and")+wordsAt(mask, at, "or") > 0 {
			return text[:at]
		}
	}
	return text
}

func looksLikeCondition(text string) bool {
	text = strings.TrimSpace(text)
	text = strings.TrimSpace(text[wordsAt(text, 0, "not"):])
	return strings.HasPrefix(text, "(") || len(readings(text)) > 0
}

// reading is one way to cut a comparison into its three parts.
type reading struct{ column, operator, value string }

// readings returns every way, since a name such as "Jan > Amount" can hold an operator itself.
func readings(text string) []reading {
	var found []reading
	mask, known := masked(text), operators()
	for at := 1; at < len(mask) && len(found) < maxConditionParts; at++ {
		for _, operator := range known {
			if size := wordsAt(mask, at, operator); size > 0 {
				found = append(found, reading{column: unquoted(text[:at]), operator: operator, value: strings.TrimSpace(text[at+size:])})
				at += size - 1
				break
			}
		}
	}
	return found
}

func (p *conditions) startsWithColumn(text string) bool {
	return slices.ContainsFunc(readings(text), func(r reading) bool {
		_, err := findKey(p.table, r.column)
		return err == nil
	})
}

func (p *conditions) comparison(text string) (test, error) {
	if strings.HasPrefix(text, "(") && !strings.Contains(masked(text), ")") {
		return nil, fmt.Errorf("a parenthesis is not closed in %s", quote(text))
	}
	all := readings(text)
	if len(all) == 0 {
		return nil, fmt.Errorf("%s is not a condition; write COLUMN OPERATOR VALUE in quotes, such as 'amount >= 100' or 'memo contains rent'", quote(text))
	}
	for _, r := range all {
		if c, err := findKey(p.table, r.column); err == nil {
			p.used = append(p.used, c)
			return p.compile(c, r.operator, r.value)
		}
	}
	_, err := findKey(p.table, all[0].column)
	return nil, err
}

// wordsAt returns the length of an operator or a phrase at a position, or 0.
// Words stand apart from their neighbours, and may have any space between them.
func wordsAt(text string, at int, phrase string) int {
	if text[min(at, len(text)):] == "" || text[at]|' ' != phrase[0]|' ' {
		return 0
	}
	if phrase[0] < 'a' || phrase[0] > 'z' {
		if strings.HasPrefix(text[at:], phrase) {
			return len(phrase)
		}
		return 0
	}
	if at > 0 && !isSpaceOr(text[at-1], `)"'`) {
		return 0
	}
	rest := text[at:]
	for word := range strings.FieldsSeq(phrase) {
		rest = strings.TrimLeft(rest, spaces)
		if len(rest) < len(word) || !strings.EqualFold(rest[:len(word)], word) {
			return 0
		}
		rest = rest[len(word):]
		if rest != "" && !isSpaceOr(rest[0], `("'`) {
			return 0
		}
	}
	return len(text) - at - len(rest)
}

const spaces = " \t\r\n"

func isSpaceOr(b byte, others string) bool { return strings.IndexByte(spaces+others, b) >= 0 }

// masked returns the text with the inside of quotes and parentheses blotted out.
func masked(text string) string {
	mask, depth := []byte(text), 0
	for at := 0; at < len(text); at++ {
		end := quoteEnd(text, at)
		if text[at] == ')' && depth > 0 {
			depth--
		}
		for inside := at; inside <= end; inside++ {
			if depth > 0 || inside > at && inside < end {
				mask[inside] = '_'
			}
		}
		if text[at] == '(' && strings.Contains(text[at:], ")") {
			depth++
		}
		at = end
	}
	return string(mask)
}

// quoteEnd returns where a quote that opens here closes, or at itself. The
// apostrophe of O'Brien opens none, because it is inside a word.
func quoteEnd(text string, at int) int {
	mark := text[at]
	if !strings.ContainsRune("'\"`", rune(mark)) || at > 0 && !isSpaceOr(text[at-1], "(,=<>~") {
		return at
	}
	for end := at + 1; end < len(text); end++ {
		switch {
		case text[end] != mark:
		case end+1 < len(text) && text[end+1] == mark:
			end++
		case end+1 == len(text) || isSpaceOr(text[end+1], "),=<>~!:"):
			return end
		}
	}
	return at
}

func isQuoted(text string) bool { return len(text) >= 2 && quoteEnd(text, 0) == len(text)-1 }

func unquoted(text string) string {
	text = strings.TrimSpace(text)
	if isQuoted(text) {
		return strings.ReplaceAll(text[1:len(text)-1], text[:1]+text[:1], text[:1])
	}
	return text
}

func enclosed(text string) (inner string, ok bool) {
	if !strings.HasPrefix(text, "(") || strings.IndexByte(masked(text), ')') != len(text)-1 {
		return text, false
	}
	return text[1 : len(text)-1], true
}

// listed returns the values of "(a, b, c)", with or without the parentheses.
func listed(text string) ([]string, error) {
	text, _ = enclosed(text)
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("`in` needs values, such as `currency in (USD, EUR)`")
	}
	var values []string
	for piece := range strings.SplitSeq(masked(text), ",") {
		values, text = append(values, strings.TrimSpace(text[:len(piece)])), text[min(len(piece)+1, len(text)):]
	}
	return values, nil
}
