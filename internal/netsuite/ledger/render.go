package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// nameWidth is the most of a name from the account that a sentence cites.
const nameWidth = 60

// The columns that a table has besides an answer's own.
const (
	currencyColumn = "currency"
	// KindColumn tells a statement's accounts from its totals.
	KindColumn = "kind"
)

// plainAmount has at least two decimals, and more only if they are not zeros.
func plainAmount(number udecimal.Decimal) string { return table.WithDecimals(number.String(), 2) }

// amountText is an amount in a sentence: -1,200.50.
func amountText(number udecimal.Decimal) string { return table.WithThousands(plainAmount(number)) }

func (c Cell) text(unit Unit, amount func(udecimal.Decimal) string) string {
	switch {
	case !c.IsNumber:
		return c.Text
	case unit == Quantity:
		return c.Number.String()
	}
	return amount(c.Number)
}

// IsStatement reports whether the rows hold totals of other rows.
func (a *Answer) IsStatement() bool {
	return slices.ContainsFunc(a.Rows, func(r Row) bool { return r.Kind != Item })
}

// Outline returns a statement without the rows that lie deeper than a depth.
func (a *Answer) Outline(depth int) *Answer {
	outline := *a
	outline.Rows = slices.DeleteFunc(slices.Clone(a.Rows), func(r Row) bool { return r.Depth > depth })
	return &outline
}

// Table returns the rows, without headings. Its doubts are the cautions and the differences.
func (a *Answer) Table() *table.Table {
	rows := slices.DeleteFunc(slices.Clone(a.Rows), func(r Row) bool { return r.Kind == Heading })
	build := func(name string, kind table.Kind, cell func(at int, r Row) string) *table.Column {
		var cells table.Builder
		for at, row := range rows {
			cells.Add(cell(at, row))
		}
		return cells.Build(name, kind)
	}
	var columns []*table.Column
	for i, name := range a.Labels {
		kind := table.Text
		if name == "date" {
			kind = table.Date
		}
		columns = append(columns, build(name, kind, func(_ int, r Row) string { return r.Labels[i] }))
	}
	currencies := table.Check{Hazard: table.Currencies, Pinned: a.Scope.Currency}
	if slices.ContainsFunc(rows, func(r Row) bool { return r.Currency != "" && r.Currency != a.Scope.Currency }) {
		columns = append(columns, build(currencyColumn, table.Text, func(_ int, r Row) string { return r.Currency }))
		currencies = table.Check{Hazard: table.Currencies, By: []string{currencyColumn}}.Seeing(columns[len(columns)-1])
	}
	var nested []table.Check
	if a.IsStatement() && a.Scope.view.name == trialBalanceName {
		spans := build("", table.Text, func(at int, r Row) string {
			if r.Kind == Item {
				return table.Span(at, at)
			}
			return table.Span(0, len(rows))
		})
		onlyAccounts := table.Condition{Column: KindColumn, Value: string(Item)}
		nested = append(nested, table.Check{Hazard: table.Nested, By: []string{KindColumn}, Keep: onlyAccounts}.Seeing(spans))
	} else if a.IsStatement() {
		// Income and costs both show as positive, so no two lines of a statement simply add up.
		spans := build("", table.Text, func(int, Row) string { return table.Span(0, len(rows)) })
		nested = append(nested, table.Check{Hazard: table.Nested, Requery: "read the statement's own totals, or ask for the view activity"}.Seeing(spans))
	}
	for i, c := range a.Columns {
		kind := table.Number
		if c.Unit == Words {
			kind = table.Text
		}
		cells := build(c.Name, kind, func(_ int, r Row) string { return r.Cells[i].text(c.Unit, plainAmount) })
		columns = append(columns, cells.Means(c.meaning(currencies, nested)))
	}
	if a.IsStatement() {
		columns = append(columns, build(KindColumn, table.Text, func(_ int, r Row) string { return string(r.Kind) }))
	}
	t := table.New(columns...)
	t.Completeness, t.Doubts = table.Complete, a.doubts()
	if a.Missing != "" {
		t.Completeness, t.Missing = table.Partial, a.Missing
	}
	return t
}

func (c Column) meaning(currencies table.Check, others []table.Check) table.Meaning {
	if c.Currency != "" {
		currencies = table.Check{Hazard: table.Currencies, Pinned: c.Currency}
	}
	if currencies.Pinned != "" || currencies.By != nil {
		others = append(slices.Clip(others), currencies)
	}
	switch c.Unit {
	case Money:
		return table.Meaning{Role: table.Money, Checks: others}
	case Balance:
		return table.Meaning{Role: table.Statistic}
	case Percent:
		return table.Meaning{Role: table.Rate}
	}
	return table.Meaning{}
}

func (a *Answer) doubts() []string {
	var doubts []string
	for _, proof := range a.Proofs {
		if proof.Verdict == Differs {
			doubts = append(doubts, proof.String())
		}
	}
	return append(doubts, a.Cautions...)
}

// Headline is the one line of scope: what, period and its state, subsidiary, book, currency.
func (a *Answer) Headline() string {
	return table.Line(cmp.Or(a.Title, a.Scope.subject())+" | "+strings.Join(a.Scope.bounds(), " | "), 0)
}

// Remarks are the lines that follow the table and its doubts: totals, proofs and notes.
func (a *Answer) Remarks() []string {
	var remarks []string
	if !a.IsStatement() && (len(a.Rows) != 1 || a.Missing != "") {
		remarks = a.MainLines()
	}
	for _, proof := range a.Proofs {
		if proof.Verdict != Differs {
			remarks = append(remarks, proof.String())
		}
	}
	return append(remarks, a.Notes...)
}

// MainLines words the summary.
func (a *Answer) MainLines() (lines []string) {
	for _, row := range a.Summary {
		lines = append(lines, a.sentence(row))
	}
	return lines
}

// sentence words a row of the summary: "Total: 1,200.00 USD, budget 1,000.00".
func (a *Answer) sentence(row Row) string {
	var figures []string
	for i, c := range a.Columns {
		text := row.Cells[i].text(c.Unit, amountText)
		if text == "" {
			continue
		}
		if c.Unit == Money && row.Currency != "" && !strings.Contains(strings.Join(figures, " "), row.Currency) {
			text += " " + row.Currency
		}
		if len(a.Columns) > 1 && c.Unit != Words && c.Name != amountColumn {
			text = c.Name + " " + text
		}
		figures = append(figures, text)
	}
	return table.Line(strings.Join(row.Labels, " ")+": "+strings.Join(figures, ", ")+".", 0)
}

// Age says how old the figures are, or is "" if they were read just now.
func (a *Answer) Age(now time.Time) string {
	age := now.Sub(a.Fetched)
	switch {
	case a.Fetched.IsZero() || age < time.Minute:
		return ""
	case age < 2*time.Hour:
		return fmt.Sprintf("Read %s ago", table.Count(int(age.Minutes()), "minute"))
	}
	return fmt.Sprintf("Read %s ago", table.Count(int(age.Hours()), "hour"))
}
