package matching

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"
)

func (i *Item) compare(key int, amount udecimal.Decimal) int {
	if i.Key != key {
		return cmp.Compare(i.Key, key)
	}
	return i.Amount.Cmp(amount)
}

func (m *matcher) sortByAmount() {
	// Sorting small copies keeps a long list in the processor's cache.
	type sortable struct {
		amount       udecimal.Decimal
		key, day, at int
	}
	var sorted [2][]sortable
	compare := func(a, b *sortable) int { return cmp.Or(cmp.Compare(a.key, b.key), a.amount.Cmp(b.amount)) }
	for side, items := range m.items {
		sorted[side], m.byAmount[side] = make([]sortable, len(items)), make([]int, len(items))
		for at, item := range items {
			sorted[side][at] = sortable{amount: item.Amount, key: item.Key, day: item.Day, at: at}
		}
		slices.SortFunc(sorted[side], func(a, b sortable) int { return cmp.Or(compare(&a, &b), a.day-b.day, a.at-b.at) })
		for place, item := range sorted[side] {
			m.byAmount[side][place] = item.at
		}
	}
	var next [2]int
	for next[Left] < len(sorted[Left]) {
		wanted := &sorted[Left][next[Left]]
		var equal Lines
		for side, list := range sorted {
			for next[side] < len(list) && compare(&list[next[side]], wanted) < 0 {
				next[side]++
			}
			first := next[side]
			for next[side] < len(list) && compare(&list[next[side]], wanted) == 0 {
				next[side]++
			}
			equal[side] = m.byAmount[side][first:next[side]]
		}
		if len(equal[Right]) > 0 {
			m.equals = append(m.equals, equal)
		}
	}
}

// chains divides lines, which are in order of day, into the sets that a window links.
// No line has a candidate outside its set.
func (m *matcher) chains(lines Lines, w Window) iter.Seq[Lines] {
	return func(yield func(Lines) bool) {
		lefts, rights := lines[Left], lines[Right]
		var start [2]int
		first, end := 0, 0
		for place, left := range lefts {
			day := m.items[Left][left].Day
			for first < len(rights) && m.items[Right][rights[first]].Day < day-w.After {
				first++
			}
			if first >= end {
				if end > start[Right] && !yield(Lines{lefts[start[Left]:place], rights[start[Right]:end]}) {
					return
				}
				start, end = [2]int{place, first}, first
			}
			for end < len(rights) && m.items[Right][rights[end]].Day <= day+w.Before {
				end++
			}
		}
		if end > start[Right] {
			yield(Lines{lefts[start[Left]:], rights[start[Right]:end]})
		}
	}
}

// settle matches each chain in which every line has a partner, since any way to pair those gives one result.
func (m *matcher) settle(pass Pass, equal Lines, w Window) {
	for chain := range m.chains(equal, w) {
		chain = m.withoutTwins(chain)
		lefts, rights := chain[Left], chain[Right]
		if len(lefts) != len(rights) || len(lefts) > 1 && !m.Several || m.isContradicted(chain) || pass != ByName && m.hasTied(chain) {
			continue
		}
		isWhole := true
		for place, left := range lefts {
			isWhole = isWhole && m.fits(w, left, rights[place])
		}
		for start, end := 0, 1; isWhole && end <= len(lefts); end++ {
			if end < len(lefts) && m.fits(w, lefts[end-1], rights[end]) && m.fits(w, lefts[end], rights[end-1]) {
				continue // these two could change places
			}
			part := Lines{lefts[start:end], rights[start:end]}
			switch {
			case m.isContradicted(part):
			case part.isPair():
				m.take(pass, part)
			case !m.hasRepeat(part[Left]):
				m.take(AsEquals, part)
			}
			start = end
		}
	}
}

// hasRepeat reports whether two left items have the same day and the same number in their words.
// They are then one movement taken twice, which must not clear two.
func (m *matcher) hasRepeat(lefts []int) bool {
	type movement struct {
		day             int
		reference, text string
	}
	isSeen := map[movement]bool{}
	for _, left := range lefts {
		item := &m.items[Left][left]
		key := movement{day: item.Day, reference: item.Reference, text: item.Text}
		if isSeen[key] {
			return true
		}
		if hasDigit(item.Reference) || hasDigit(item.Text) {
			isSeen[key] = true
		}
	}
	return false
}

// withoutTwins keeps the first of several lines that nothing tells apart, where they have one candidate.
func (m *matcher) withoutTwins(chain Lines) Lines {
	for side, lines := range chain {
		if m.Several && len(chain[1-side]) == 1 && m.items[side][lines[0]].Text != "" && m.areTwins(side, lines) {
			chain[side] = lines[:1]
		}
	}
	return chain
}

// isContradicted reports whether names or numbers show that lines of one amount are different movements.
func (m *matcher) isContradicted(lines Lines) bool {
	const mostCompared = 8
	if len(lines[Right]) <= mostCompared {
		for _, left := range lines[Left] {
			if !slices.ContainsFunc(lines[Right], func(right int) bool { return !m.isOtherParty(left, right) && !m.isOtherNumber(left, right) }) {
				return true
			}
		}
	}
	if lines.isPair() {
		return false
	}
	places := map[int]int{}
	for _, right := range lines[Right] {
		places[m.party[Right][right]]++
	}
	for _, left := range lines[Left] {
		if party := m.party[Left][left]; party != noParty && places[party] > 0 {
			places[party]--
		} else if party != noParty {
			places[noParty]--
		}
	}
	return places[noParty] < 0
}

func (m *matcher) matchByAmount(pass Pass, w Window) {
	for _, equal := range m.equals {
		m.settle(pass, m.open(equal, m.isSpokenFor), w)
	}
	isUsedUp := func(side int, lines []int) bool {
		return !slices.ContainsFunc(lines, func(at int) bool { return !m.isTaken[side][at] })
	}
	m.equals = slices.DeleteFunc(m.equals, func(equal Lines) bool { return isUsedUp(Left, equal[Left]) || isUsedUp(Right, equal[Right]) })
}

// matchByName matches equal amounts that are with one party.
func (m *matcher) matchByName(pass Pass, w Window, equals []Lines) {
	skip := func(side, at int) bool {
		isLate := pass == AsLate && (m.items[side][at].IsOptional || m.party[side][at] == theBank)
		return m.party[side][at] == noParty || isLate || m.isSpokenFor(side, at)
	}
	for _, equal := range equals {
		named := m.open(equal, skip)
		if len(named[Left]) == 0 || len(named[Right]) == 0 {
			continue
		}
		var parties []int
		byParty := map[int]Lines{}
		for side := range named {
			for _, at := range named[side] {
				party := m.party[side][at]
				lines, isKnown := byParty[party]
				if !isKnown {
					parties = append(parties, party)
				}
				lines[side] = append(lines[side], at)
				byParty[party] = lines
			}
		}
		for _, party := range parties {
			m.settle(pass, byParty[party], w)
		}
	}
}

// matchLate looks past the window, for a party's amount, a charge that was booked afterwards, or a rare amount.
func (m *matcher) matchLate() {
	if m.Late == m.Window {
		return
	}
	// What has a candidate within the window is not looked for outside it.
	equals := slices.DeleteFunc(slices.Clone(m.equals), func(equal Lines) bool {
		for chain := range m.chains(m.open(equal, nil), m.Window) {
			if !m.isContradicted(chain) {
				return true
			}
		}
		return false
	})
	m.matchByName(AsLate, m.Late, equals)
	isNoCharge := func(side, at int) bool { return m.party[side][at] != theBank || m.items[side][at].IsOptional }
	isOptional := func(side, at int) bool { return m.items[side][at].IsOptional }
	for _, equal := range equals {
		m.settle(AsLate, m.open(equal, isNoCharge), Window{Before: m.Late.Before, After: m.Window.After})
		if equal.isPair() && isRare(m.items[Left][equal[Left][0]].Amount) {
			m.settle(AsLate, m.open(equal, isOptional), m.Late)
		}
	}
}

// isRare reports whether an amount has too many digits to come twice by chance.
func isRare(amount udecimal.Decimal) bool {
	const fewestDigits = 5
	return len(strings.Trim(digitsOf(amount), "0")) >= fewestDigits
}

// digitsOf writes an amount in hundredths, without its sign.
func digitsOf(amount udecimal.Decimal) string {
	return strings.TrimLeft(strings.Replace(amount.Abs().StringFixed(2), ".", "", 1), "0")
}
