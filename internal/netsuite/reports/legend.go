package reports

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// explainTotals says what the Total columns hold, by comparing them with the others.
// It names them both ways, since a small report is shown as it came.
func (t *tree) explainTotals(title string) (legend []string) {
	const listed = 3
	var meanings []string
	names := map[string][]string{}
	for _, total := range t.columns {
		if !isTotal(total) || !total.isAdditive() {
			continue
		}
		parts := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return isTotal(c) || c.label != total.label })
		if len(parts) == 0 {
			continue
		}
		meaning := t.totalMeaning(title, total, parts)
		if names[meaning] == nil {
			meanings = append(meanings, meaning)
		}
		names[meaning] = append(names[meaning], total.Name)
	}
	for _, meaning := range meanings {
		legend = append(legend, fmt.Sprintf("%s (NetSuite's %q) %s.", table.List(names[meaning], listed), totalHeading, meaning))
	}
	return legend
}

func isTotal(c *column) bool { return strings.HasPrefix(c.Meaning.Source, totalHeading+PathSeparator) }

// totalMeaning also puts a doubt on a total of balances, so that it stays with the saved column.
func (t *tree) totalMeaning(title string, total *column, parts []*column) string {
	title, last := strings.ToLower(title), parts[len(parts)-1]
	_, err := time.Parse("2006", last.Name[:min(len(last.Name), len("2006"))])
	holdsBalances := err == nil && (strings.Contains(title, "balance sheet") || strings.Contains(title, "trial balance"))
	isSum := t.addUpTo(total, parts)
	switch {
	case (holdsBalances || !isSum) && t.addUpTo(total, []*column{last}):
		return fmt.Sprintf("repeats %s, the closing balance. The columns are balances, so do not add them across", table.Cell(last.Name, nameWidth))
	case holdsBalances && isSum:
		total.Meaning.Doubt = fmt.Sprintf("it adds up balances of several dates; the closing balance is in %s", table.Cell(last.Name, nameWidth))
		return "is no balance"
	case isSum:
		return "already adds up the other columns"
	}
	return "is NetSuite's figure for the whole run, and not the sum of the other columns"
}

// addUpTo allows each part to have been rounded by itself.
func (t *tree) addUpTo(total *column, parts []*column) bool {
	rounding := udecimal.MustFromInt64(int64(len(parts)), 2)
	return !slices.ContainsFunc(t.nodes, func(n *node) bool {
		rest, hasTotal := total.Number(n.row)
		for _, part := range parts {
			figure, _ := part.Number(n.row) // a blank adds nothing
			rest = rest.Sub(figure)
		}
		return hasTotal && n.kind == Detail && rest.Abs().Cmp(rounding) >= 0
	})
}

// detailTotals gives the sums of a detail report, whose top row may have none or mean nothing.
func (t *tree) detailTotals(flat *table.Table) []string {
	const listed = 4
	if !t.hasLines {
		return nil
	}
	details := slices.DeleteFunc(flat.All(), func(row int) bool { return t.nodes[row].kind != Detail })
	var sums []string
	for _, c := range t.figureColumns(flat, func(c *column) bool { return c.Meaning.Role == table.Money }) {
		if sum, refusal := flat.Sum(c, details); refusal == nil && len(sums) < listed {
			sums = append(sums, table.Cell(c.Name, nameWidth)+" "+table.FormatNumber(sum))
		}
	}
	if sums == nil {
		return nil
	}
	return []string{fmt.Sprintf("Total of %s: %s.", table.Count(len(details), "detail row"), strings.Join(sums, ", "))}
}
