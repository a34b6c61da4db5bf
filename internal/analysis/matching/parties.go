package matching

import (
	"slices"
	"strings"
)

const (
	noParty = 0
	theBank = -1
)

// name is a party's letters, without spaces, codes and legal form: "C12 Acme Tools, Inc." is ACMETOOLS.
type name struct {
	letters string
	// firstWord is the length of its first word, which other parties may share.
	firstWord int
}

func isLegalForm(word string) bool {
	return slices.Contains([]string{"THE", "INC", "LLC", "LLP", "LTD", "LIMITED", "PLC", "CO", "CORP", "GMBH", "AG", "SA", "BV", "KK"}, word)
}

func nameOf(party string) (n name) {
	for word := range strings.FieldsSeq(party) {
		runs := appendRuns(nil, word)
		isCode := slices.ContainsFunc(runs, func(r run) bool { return r.isNumber })
		if isCode && n.letters == "" {
			continue
		}
		for _, r := range runs {
			if !isLegalForm(r.text) {
				n.letters += r.text
			}
		}
		if n.firstWord == 0 {
			n.firstWord = len(n.letters)
		}
	}
	return n
}

func (n name) compare(letters string) int { return strings.Compare(n.letters, letters) }

// findParties numbers the right items' parties, and finds which of them each left item names.
func (m *matcher) findParties() {
	const shortestName = 3
	var names []name
	written := map[string]name{}
	for _, item := range m.items[Right] {
		if _, isKnown := written[item.Party]; !isKnown {
			written[item.Party] = nameOf(item.Party)
			if len(written[item.Party].letters) >= shortestName {
				names = append(names, written[item.Party])
			}
		}
	}
	slices.SortStableFunc(names, func(a, b name) int { return a.compare(b.letters) })
	names = slices.CompactFunc(names, func(a, b name) bool { return a.letters == b.letters })
	var runs []run
	for side, items := range m.items {
		m.party[side] = make([]int, len(items))
		for at, item := range items {
			if side == Left && len(names) > 0 {
				runs = appendRuns(runs[:0], item.Text)
				m.party[side][at] = partyIn(runs, names)
			} else if place, found := slices.BinarySearchFunc(names, written[item.Party].letters, name.compare); found {
				m.party[side][at] = place + 1
			}
			if item.IsCharge && m.party[side][at] == noParty {
				m.party[side][at] = theBank
			}
		}
	}
}

// partyIn returns the one party that a text names, in full or cut short as banks cut names.
func partyIn(runs []run, names []name) (party int) {
	const shortestCut = 8
	runs = slices.DeleteFunc(runs, func(r run) bool { return isLegalForm(r.text) })
	for start := 0; start < len(runs); start++ {
		letters, named, last := "", noParty, start
		for end := start; end < len(runs); end++ {
			letters += runs[end].text
			place, isWhole := slices.BinarySearchFunc(names, letters, name.compare)
			if place == len(names) || !strings.HasPrefix(names[place].letters, letters) {
				break
			}
			isOnly := place+1 == len(names) || !strings.HasPrefix(names[place+1].letters, letters)
			isCut := len(letters) >= shortestCut && (len(letters) > names[place].firstWord || end == len(runs)-1)
			if isWhole || isOnly && isCut {
				named, last = place+1, end
			}
		}
		if named != noParty && party != noParty && named != party {
			return noParty
		}
		party, start = max(party, named), last
	}
	return party
}

func (m *matcher) isOtherParty(left, right int) bool {
	a, b := m.party[Left][left], m.party[Right][right]
	return a != noParty && b != noParty && a != b
}
