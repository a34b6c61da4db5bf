package journals

import (
	"slices"
	"strings"

	"github.com/quagmt/udecimal"
)

// group is the rows of one journal.
type group []entry

// journalFields have one value for a whole journal.
func journalFields() []field { return []field{date, period, reversal, subsidiary, currency} }

func (g group) balance() (sum udecimal.Decimal) {
	for _, e := range g {
		for _, line := range e.lines {
			sum = sum.Add(line.amount)
		}
	}
	return sum
}

func (g group) rows() (rows []int) {
	for _, e := range g {
		if e.counts() {
			rows = append(rows, e.Number)
		}
	}
	return rows
}

// counts is false of a heading or a remark.
func (e entry) counts() bool { return e.lines != nil || e.isBad }

// group goes by journal numbers, else by empty rows, else by where the debits and credits meet.
func (s *Sheet) group(entries []entry) (groups []group) {
	var blocks []group
	isNumbered := s.isNumbered(entries)
	if isNumbered {
		blocks = s.byNumber(entries)
	} else {
		delete(s.columns, number)
		blocks = s.byBreak(entries)
	}
	blocks = slices.DeleteFunc(blocks, func(g group) bool { return g.rows() == nil })
	for _, block := range blocks {
		isOne := isNumbered && s.first(block, number).Text != "" || !isNumbered && len(blocks) > 1 && !s.isPaired()
		groups = append(groups, s.split(block, isOne)...)
	}
	return slices.DeleteFunc(groups, func(g group) bool { return g.rows() == nil })
}

// isNumbered is false of a column that counts the lines.
func (s *Sheet) isNumbered(entries []entry) bool {
	seen, lines := map[string]bool{}, 0
	hasAny := false
	for _, e := range entries {
		text := s.cell(e.FileRow, number).Text
		hasAny = hasAny || text != ""
		if e.counts() {
			seen[text], lines = true, lines+1
		}
	}
	return hasAny && (s.isPaired() || seen[""] || len(seen) < lines)
}

// byNumber lets a row without a number go on with the journal above it.
func (s *Sheet) byNumber(entries []entry) (blocks []group) {
	places, at := map[string]int{}, -1
	for _, e := range entries {
		key := strings.ToLower(s.cell(e.FileRow, number).Text)
		place, isKnown := places[key]
		isOver := at >= 0 && (e.afterBreak || s.isPaired()) && blocks[at].rows() != nil && blocks[at].balance().IsZero()
		switch {
		case key != "" && isKnown:
			at = place
		case key != "" || at < 0 || isOver:
			at, blocks = len(blocks), append(blocks, nil)
			places[key] = at
		}
		blocks[at] = append(blocks[at], e)
	}
	return blocks
}

// byBreak ends a block at an empty row or a total, unless it has not balanced yet.
// The next block is then taken in only if the two balance together.
func (s *Sheet) byBreak(entries []entry) (blocks []group) {
	for at, e := range entries {
		if at == 0 || e.afterBreak {
			blocks = append(blocks, nil)
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], e)
	}
	var joined []group
	for _, block := range blocks {
		last := len(joined) - 1
		if last >= 0 && !block.balance().IsZero() && joined[last].balance().Add(block.balance()).IsZero() {
			joined[last] = append(joined[last], block...)
		} else {
			joined = append(joined, block)
		}
	}
	return joined
}

// split parts a block where it balances. If it is meant as one journal, that takes another date, subsidiary or the like too.
func (s *Sheet) split(block group, isOne bool) (groups []group) {
	var balance udecimal.Decimal
	values, hasLines := map[field]string{}, false
	for _, e := range block {
		differs := slices.ContainsFunc(journalFields(), func(f field) bool {
			text := s.cell(e.FileRow, f).Text
			return text != "" && values[f] != "" && !strings.EqualFold(text, values[f])
		})
		isWhole := hasLines && balance.IsZero()
		// A remark under a journal belongs to it, while a heading opens the next.
		opens := e.counts() || s.cell(e.FileRow, date).Text != ""
		if groups == nil || opens && (isWhole && differs || !isOne && (isWhole || differs || hasLines && len(e.lines) > 1)) {
			groups = append(groups, nil)
			balance, values, hasLines = udecimal.Zero, map[field]string{}, false
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], e)
		balance, hasLines = balance.Add(group{e}.balance()), hasLines || e.counts()
		for _, f := range journalFields() {
			if text := s.cell(e.FileRow, f).Text; text != "" {
				values[f] = text
			}
		}
	}
	return groups
}
