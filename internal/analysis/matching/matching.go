// Package matching decides which lines of two lists are the same movement. It
// works in passes, surest first, and leaves open whatever it would have to guess.
package matching

import (
	"slices"

	"github.com/quagmt/udecimal"
)

// The two lists. In a bank reconciliation, the bank is on the left.
const (
	Left  = 0
	Right = 1
)

// Item is a line of one list.
type Item struct {
	// Key keeps items apart: only those with the same one can match.
	Key    int
	Amount udecimal.Decimal
	// Day counts from any day that both lists share.
	Day int
	// Reference is its own number, and Text may cite those of the other list.
	Reference, Text string
	// Party is whom a right item is with. A left item's text may name it.
	Party string
	// Kind tells apart items that would not share a batch, such as types of document.
	Kind string
	// IsCharge marks the bank's own fees and interest, which are with no party.
	IsCharge bool
	// IsOptional marks an item that was probably matched before, so that its amount alone counts only within the window.
	IsOptional bool
}

// Window is how many days a left item may lie before or after a right one.
type Window struct{ Before, After int }

func (w Window) holds(leftDay, rightDay int) bool {
	return leftDay-rightDay <= w.After && rightDay-leftDay <= w.Before
}

// Rules say what counts as a match.
type Rules struct {
	Window Window
	// Late widens the window for matches that have more evidence than a common amount.
	Late      Window
	Tolerance udecimal.Decimal
	// SameDayFirst prefers the same day to the rest of the window. Where one list lags, that is a guess.
	SameDayFirst bool
	// Several allows more than one line on a side of a match.
	Several bool
	// Refuses, if set, can forbid a match or a lead.
	Refuses func(Lines) bool
}

// Lines are some items of each list, by position.
type Lines [2][]int

func pairOf(left, right int) Lines { return Lines{{left}, {right}} }

func (l Lines) isPair() bool { return len(l[Left]) == 1 && len(l[Right]) == 1 }

// Pass names the evidence for a match.
type Pass string

// The passes, surest first.
const (
	ByReference Pass = "reference"
	ByName      Pass = "name"
	OnSameDay   Pass = "same day"
	ByAmount    Pass = "amount"
	// AsEquals is as many lines of one amount on each side. It does not say which is which.
	AsEquals    Pass = "equal amounts"
	InTolerance Pass = "tolerance"
	AsBatch     Pass = "batch"
	AsLate      Pass = "late"
)

// Match is lines that stand for each other.
type Match struct {
	Pass  Pass
	Lines Lines
}

// Result has every item in at most one match, and every other item in at most one lead.
type Result struct {
	Matches []Match
	Leads   []Lead
	// Candidates counts, for each unmatched item, the unmatched ones within its window and tolerance.
	Candidates [2][]int
	// IsCut is set if the search for batches reached its bounds.
	IsCut bool
}

// matcher is the state between passes.
type matcher struct {
	Rules
	Result
	items   [2][]Item
	isTaken [2][]bool
	// byAmount has each list in order of key, amount and day.
	byAmount Lines
	// equals are the sets of one key and amount that both lists have a part in.
	equals []Lines
	// party numbers whom each item is with, from 1.
	party     [2][]int
	citations []citation
	// cited is the item that each is tied to by a sure reference, or -1.
	cited [2][]int
	// steps is what is left of the budget for finding batches.
	steps int
}

// Run matches two lists. Time and memory grow with their length, however many amounts are equal.
func Run(left, right []Item, rules Rules) Result {
	m := newMatcher(left, right, rules)
	m.matchByReference()
	m.matchByName(ByName, m.Window, m.equals)
	if m.SameDayFirst {
		m.matchByAmount(OnSameDay, Window{})
	}
	m.matchByAmount(ByAmount, m.Window)
	m.matchInTolerance()
	m.matchLate()
	var batches []Lead
	if m.Several {
		batches = m.matchBatches()
	}
	for side, tallies := range m.candidates() {
		m.Candidates[side] = make([]int, len(tallies))
		for at, found := range tallies {
			m.Candidates[side][at] = found.count
		}
	}
	m.findLeads(batches)
	return m.Result
}

func newMatcher(left, right []Item, rules Rules) *matcher {
	const longestWindow = 10_000 * 366
	m := &matcher{Rules: rules, items: [2][]Item{left, right}}
	m.Window = Window{Before: min(m.Window.Before, longestWindow), After: min(m.Window.After, longestWindow)}
	m.Late = Window{Before: max(m.Late.Before, m.Window.Before), After: max(m.Late.After, m.Window.After)}
	for side, items := range m.items {
		m.isTaken[side] = make([]bool, len(items))
	}
	m.Matches = make([]Match, 0, min(len(left), len(right)))
	m.sortByAmount()
	m.findParties()
	m.findCitations()
	return m
}

func (m *matcher) refuses(lines Lines) bool { return m.Refuses != nil && m.Refuses(lines) }

// take records a match, unless it is refused.
func (m *matcher) take(pass Pass, lines Lines) {
	if m.refuses(lines) {
		return
	}
	for side := range lines {
		for _, at := range lines[side] {
			m.isTaken[side][at] = true
		}
	}
	m.Matches = append(m.Matches, Match{Pass: pass, Lines: lines})
}

// open returns the unmatched among some lines, without those that skip names. It may be nil.
func (m *matcher) open(lines Lines, skip func(side, at int) bool) (open Lines) {
	for side := range lines {
		for _, at := range lines[side] {
			if !m.isTaken[side][at] && (skip == nil || !skip(side, at)) {
				open[side] = append(open[side], at)
			}
		}
	}
	return open
}

func (m *matcher) fits(w Window, left, right int) bool {
	return w.holds(m.items[Left][left].Day, m.items[Right][right].Day)
}

func (m *matcher) sameAmount(left, right int) bool {
	return m.items[Left][left].Amount.Equal(m.items[Right][right].Amount)
}

func (m *matcher) addsUp(lines Lines) bool {
	var totals [2]udecimal.Decimal
	for side := range lines {
		for _, at := range lines[side] {
			totals[side] = totals[side].Add(m.items[side][at].Amount)
		}
	}
	return totals[Left].Equal(totals[Right])
}

// areTwins reports whether nothing tells some items of one list apart.
func (m *matcher) areTwins(side int, some []int) bool {
	first := m.items[side][some[0]]
	return !slices.ContainsFunc(some[1:], func(at int) bool {
		item := m.items[side][at]
		return item.Day != first.Day || item.Reference != first.Reference || item.Text != first.Text || item.Party != first.Party || !item.Amount.Equal(first.Amount)
	})
}
