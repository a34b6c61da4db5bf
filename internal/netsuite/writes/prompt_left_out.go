package writes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// lineGroup is the lines about one account, item or document.
type lineGroup struct {
	subject string
	lines   []promptLine
	size    udecimal.Decimal
}

// groupBySubject sums up the lines that a table has no room for, the largest groups first.
func groupBySubject(lines []promptLine) []*lineGroup {
	const mostGroups = 8
	var groups []*lineGroup
	bySubject := map[string]*lineGroup{}
	for _, line := range lines {
		group := bySubject[line.subject]
		if group == nil {
			group = &lineGroup{subject: line.subject}
			bySubject[line.subject] = group
			groups = append(groups, group)
		}
		group.lines = append(group.lines, line)
		group.size = group.size.Add(line.size())
	}
	slices.SortStableFunc(groups, func(a, b *lineGroup) int { return cmp.Or(b.size.Cmp(a.size), len(b.lines)-len(a.lines)) })
	if len(groups) <= mostGroups+1 {
		return groups
	}
	others := &lineGroup{subject: fmt.Sprintf("%d others", len(groups)-mostGroups)}
	for _, group := range groups[mostGroups:] {
		others.lines = append(others.lines, group.lines...)
	}
	return append(groups[:mostGroups], others)
}

func (l promptLine) isComputed() bool {
	return slices.ContainsFunc(l.amounts, func(amount lineAmount) bool { return amount.computed })
}

// size is the line's largest amount, without its sign.
func (l promptLine) size() udecimal.Decimal {
	var size udecimal.Decimal
	for _, amount := range l.amounts {
		if amount.now != nil {
			size = udecimal.Max(size, amount.now.Abs())
		}
	}
	return size
}

// leftOutLines gives the count and the totals of the lines that are not shown, and what else they set.
func (p *plan) leftOutLines(list *sublist, rest []promptLine) string {
	counts := []string{table.Count(len(rest), "line")}
	for column, field := range list.amountFields {
		counts = append(counts, field+" "+totalOf(rest, column).words(p.currency))
	}
	appended := 0
	var details []change
	for _, line := range rest {
		details = append(details, list.details(line)...)
		if line.effect == appends {
			appended++
		}
	}
	if appended > 0 {
		counts = append(counts, table.Count(appended, "line")+" appended")
	}
	text := strings.Join(counts, ", ") + "."
	if largest := slices.MaxFunc(rest, func(a, b promptLine) int { return a.size().Cmp(b.size()) }); largest.size().Sign() > 0 && len(rest) > 1 {
		text += fmt.Sprintf(" The largest is %s.", p.currency.amount(largest.size()))
	}
	if len(details) > 0 {
		text += fmt.Sprintf(" They also set %s.", p.tallyValues(details))
	}
	return text
}
