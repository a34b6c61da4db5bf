package matching

import (
	"slices"
	"sort"
	"strings"
)

// isTied reports whether a sure reference keeps an item from matching another by its amount alone.
func (m *matcher) isTied(side, at int) bool {
	other := m.cited[side][at]
	if other < 0 || m.isTaken[1-side][other] && !m.citesEqual(side, at) {
		return false
	}
	var lines Lines
	lines[side], lines[1-side] = []int{at}, []int{other}
	return !m.refuses(lines)
}

// isSpokenFor reports whether the amounts bear a tie out, so that the item is not even a rival of others.
func (m *matcher) isSpokenFor(side, at int) bool {
	if !m.isTied(side, at) {
		return false
	}
	return m.citesEqual(side, at) || isSlip(digitsOf(m.items[side][at].Amount), digitsOf(m.items[1-side][m.cited[side][at]].Amount))
}

func (m *matcher) hasTied(lines Lines) bool {
	for side := range lines {
		if slices.ContainsFunc(lines[side], func(at int) bool { return m.isTied(side, at) }) {
			return true
		}
	}
	return false
}

func (m *matcher) citesEqual(side, at int) bool {
	return m.items[side][at].Amount.Equal(m.items[1-side][m.cited[side][at]].Amount)
}

// isOtherNumber reports whether a left item cites another number of the right one's series, as cheque 1043 is not 1044.
// A number that is cut short, or has its digits out of order, may be the same.
func (m *matcher) isOtherNumber(left, right int) bool {
	own := appendRuns(nil, m.items[Right][right].Reference)
	if len(own) == 0 || !own[len(own)-1].isNumber {
		return false
	}
	number, series, isOther := own[len(own)-1].bare(), wordBefore(own, len(own)-1), false
	for place, text := range []string{m.items[Left][left].Reference, m.items[Left][left].Text} {
		runs := appendRuns(nil, text)
		for at, r := range runs {
			word, cited := wordBefore(runs, at), r.bare()
			switch {
			case !r.isNumber:
			case isShuffled(r.text, own[len(own)-1].text), isShuffled(cited, number):
				return false
			case len(cited) != len(number):
			case word != "" && word == series, isChequeWord(word) && series == "":
				isOther = true
			case isChequeWord(word), place == 0 && len(runs) == 1 && series == "":
				isOther = isOther || len(number) >= fewestDigits && cited[:len(number)/2] == number[:len(number)/2]
			}
		}
	}
	return isOther
}

// doubtGarbled weakens each citation of another amount that is better explained by a garbled number:
// it names another party or an earlier item, or an item of the right amount has nearly that number.
func (m *matcher) doubtGarbled() {
	for i, c := range m.citations {
		left, right := &m.items[Left][c.left], &m.items[Right][c.right]
		if c.strength != surely || left.Amount.Equal(right.Amount) || isSlip(digitsOf(left.Amount), digitsOf(right.Amount)) {
			continue
		}
		cited := numberIn(right.Reference)
		isMeant := func(other int) bool {
			number := numberIn(m.items[Right][other].Reference)
			return len(cited) > 0 && (isShuffled(number, cited) || strings.HasPrefix(strings.TrimLeft(number, "0"), strings.TrimLeft(cited, "0")))
		}
		if right.IsOptional || m.isOtherParty(c.left, c.right) || slices.ContainsFunc(m.equalsInWindow(left), isMeant) {
			m.citations[i].strength = wholly
		}
	}
}

// equalsInWindow returns the first few right items with a left item's amount.
func (m *matcher) equalsInWindow(left *Item) []int {
	const few = 16
	rights := m.byAmount[Right]
	from := func(day int) int {
		return sort.Search(len(rights), func(place int) bool {
			right := &m.items[Right][rights[place]]
			order := right.compare(left.Key, left.Amount)
			return order > 0 || order == 0 && right.Day >= day
		})
	}
	first := from(left.Day - m.Window.After)
	return rights[first:min(first+few, from(left.Day+m.Window.Before+1))]
}

// numberIn returns the last digits of a reference, as they are written.
func numberIn(reference string) string {
	for _, r := range slices.Backward(appendRuns(nil, reference)) {
		if r.isNumber {
			return r.text
		}
	}
	return ""
}
