package journals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/guard"
	"nsx/internal/netsuite/writes"
	"nsx/internal/table"
)

// A prompt must fit a screen, or the person approves what has scrolled away.
const (
	promptJournals = 24
	promptLines    = 6
	promptWarnings = 8
)

// Prompt is the one question for some missing journals. asked has what the guard would
// ask of each. A journal that a policy has altered is shown by its own prompt, not by the sheet.
func Prompt(missing Standings, asked []guard.Decision, place string, notes []string) string {
	var plain Standings
	var altered []string
	var warnings Problems
	for i, one := range missing {
		for _, warning := range writes.Warnings(asked[i]) {
			warnings.Add(one.Rows, "%s", warning)
		}
		if one.Remark != "" {
			warnings.Add(one.Rows, "Warning: %s.", one.Remark)
		}
		if writes.IsAltered(asked[i]) {
			altered = append(altered, fmt.Sprintf("A policy alters or masks %s, which is in no total above:\n%s", one.Label(), asked[i].Reason))
		} else {
			plain = append(plain, one)
		}
	}
	lines := []string{fmt.Sprintf("Post %s in NetSuite (%s), once each.", missing.Count(), place)}
	// Warnings of a repeat come first, as in the prompt of one write.
	isOfPeriod := func(p Problem) int { return count(strings.Contains(p.Text, "tranDate")) }
	slices.SortStableFunc(warnings, func(a, b Problem) int { return cmp.Compare(isOfPeriod(a), isOfPeriod(b)) })
	for _, warning := range warnings[:min(len(warnings), promptWarnings)] {
		lines = append(lines, fmt.Sprintf("%s (Row %s.)", warning.Text, table.Line(spanRows(warning.Rows), 100)))
	}
	if rest := warnings[min(len(warnings), promptWarnings):]; len(rest) > 0 {
		var rows []int
		for _, warning := range rest {
			rows = append(rows, warning.Rows...)
		}
		lines = append(lines, fmt.Sprintf("Warning: row %s has %d more; `nsx audit` has each.", spanRows(rows), len(rest)))
	}
	return strings.Join(slices.Concat(lines, plain.ControlTotals(), plain.listed(), altered, notes), "\n")
}

// Count words how many there are: "12 journals and 3 reversals".
func (s Standings) Count() string {
	reversals := len(slices.DeleteFunc(slices.Clone(s), func(one Standing) bool { return !one.IsReversal }))
	switch reversals {
	case 0:
		return table.Count(len(s), "journal")
	case len(s):
		return table.Count(reversals, "reversal")
	}
	return table.Count(len(s)-reversals, "journal") + " and " + table.Count(reversals, "reversal")
}

// ControlTotals has a line for each subsidiary and currency.
func (s Standings) ControlTotals() (lines []string) {
	type key struct{ subsidiary, currency Ref }
	var order []key
	groups := map[key]Standings{}
	for _, one := range s {
		k := key{one.Subsidiary, one.Currency}
		if groups[k] == nil {
			order = append(order, k)
		}
		groups[k] = append(groups[k], one)
	}
	for _, k := range order {
		sums := map[bool]udecimal.Decimal{}
		for _, one := range groups[k] {
			sums[one.IsReversal] = sums[one.IsReversal].Add(one.Debits())
		}
		var parts []string
		if !sums[false].IsZero() {
			parts = append(parts, "debits and credits "+writes.Money(sums[false], k.currency.Name))
		}
		if !sums[true].IsZero() {
			parts = append(parts, "reversed "+writes.Money(sums[true], k.currency.Name))
		}
		whose := "Total"
		if k.subsidiary.ID != "" {
			whose += " for " + writes.Quote(k.subsidiary.Name)
		}
		lines = append(lines, fmt.Sprintf("%s: %s; %s.", whose, groups[k].Count(), strings.Join(parts, ", ")))
	}
	return lines
}

// listed gives a line to each journal, or to the largest of many. A reversal shares its journal's.
func (s Standings) listed() (lines []string) {
	var shown Standings
	for i, one := range s {
		if i > 0 && one.ExternalID == s[i-1].ExternalID+reversalEnding {
			continue
		}
		shown = append(shown, one)
	}
	rest := len(shown) - promptJournals
	if rest > 0 {
		slices.SortStableFunc(shown, func(a, b Standing) int { return b.Debits().Cmp(a.Debits()) })
		shown = shown[:promptJournals]
	}
	for _, one := range shown {
		lines = append(lines, "- "+one.describe())
	}
	if rest > 0 {
		lines = append(lines, fmt.Sprintf("Not shown: %d more with smaller amounts, which are in the totals. `nsx journals FILE --preview` lists every line.", rest))
	}
	return lines
}

func (j Journal) describe() string {
	parts := []string{j.Label(), j.Date.Format(time.DateOnly)}
	for _, text := range []string{j.Subsidiary.Name, j.Memo} {
		if text != "" {
			parts = append(parts, writes.Quote(text))
		}
	}
	largest := slices.SortedStableFunc(slices.Values(j.Lines), func(a, b Line) int { return b.Amount.Abs().Cmp(a.Amount.Abs()) })
	var lines []string
	for _, line := range largest[:min(len(largest), promptLines)] {
		lines = append(lines, line.describe()+" "+j.money(line.Amount.Abs()))
	}
	if rest := len(largest) - promptLines; rest > 0 {
		lines = append(lines, fmt.Sprintf("and %s, for debits of %s in all", table.Count(rest, "smaller line"), j.money(j.Debits())))
	}
	words := strings.Join(parts, ", ") + ": " + strings.Join(lines, ", ")
	if !j.ReverseOn.IsZero() {
		words += "; reversed " + j.ReverseOn.Format(time.DateOnly)
	}
	return words
}

func (l Line) describe() string {
	words := "Dr "
	if l.Amount.IsNeg() {
		words = "Cr "
	}
	words += writes.Quote(l.Account.Name)
	for _, segment := range []Ref{l.Department, l.Class, l.Location} {
		if segment.ID != "" {
			words += " in " + writes.Quote(segment.Name)
		}
	}
	return words
}
