package reports

import (
	"fmt"
	"maps"
	"slices"

	"nsx/internal/table"
)

// doubts says which rows do not agree with the details below them.
func (t *tree) doubts() []string {
	const spelledOut, listed = 2, 6
	var doubts, wrong, opposed []string
	for _, n := range t.nodes {
		switch {
		case n.kind == Detail, n.details == 0:
		case !n.ties() && len(doubts) < spelledOut:
			at := n.differsAt(n.ofDetails, 1)
			doubts = append(doubts, fmt.Sprintf("The %s %s does not match its details: under %s it shows %s, and they add up to %s.", n.kind,
				table.Quote(n.name, nameWidth), table.Cell(t.adding[at].Name, nameWidth), n.own[at], n.ofDetails[at]))
		case !n.ties():
			wrong = append(wrong, n.name)
		case n.kind == Account && !n.equals(n.ofDetails):
			opposed = append(opposed, n.name)
		}
	}
	if wrong != nil {
		doubts = append(doubts, fmt.Sprintf("These do not match their details either: %s.", table.List(wrong, listed)))
	}
	if opposed != nil {
		doubts = append(doubts, fmt.Sprintf("Detail rows have the opposite sign to their account in %s.", table.Count(len(opposed), "account")))
	}
	return doubts
}

// inversions returns the doubt about sections that turn their lines' sign, which is about their rows alone.
func (t *tree) inversions() (scope table.Scope, found bool) {
	const listed = 6
	var names []string
	sections, reached := map[string]bool{}, 0
	for _, n := range t.nodes {
		if n.isInverted() && n.ties() {
			names, reached = append(names, n.name), max(reached, n.last+1)
		}
		if n.first < reached {
			sections[n.section()] = true
		}
	}
	return table.Scope{
		Doubt:  fmt.Sprintf("These sections show their lines' sum with the opposite sign: %s.", table.List(names, listed)),
		Column: SectionColumn, Values: slices.Sorted(maps.Keys(sections)),
	}, names != nil
}

// scopedDoubts returns the doubts that are about some rows only.
func (t *tree) scopedDoubts() (scopes []table.Scope) {
	if scope, found := t.inversions(); found {
		scopes = append(scopes, scope)
	}
	kinds, count := map[string]bool{}, 0
	for _, n := range t.nodes {
		if n.kind != Detail && slices.Contains(n.lacks, true) {
			kinds[n.kind] = true
			count++
		}
	}
	if count == 0 {
		return scopes
	}
	return append(scopes, table.Scope{
		Doubt:  fmt.Sprintf("NetSuite sent no figure for %s. Where it can, nsx shows the sum of the details, with their sign.", table.Count(count, "summary row")),
		Column: KindColumn, Values: slices.Sorted(maps.Keys(kinds)),
	})
}
