package sheet

import (
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// kindColumn is added to a report, to tell its accounts from the lines that are computed from them.
const kindColumn = "Kind"

const (
	detailLine   = "detail"
	computedLine = "computed"
	totalLine    = "total"
)

// outline pairs a report's headings with the totals that close them, by their places among the rows.
type outline struct{ totalOf, headingOf map[int]int }

// outline reports whether the rows are a NetSuite report: "Income", its accounts, then "Total - Income".
func (b body) outline() (o outline, isReport bool) {
	o = outline{totalOf: map[int]int{}, headingOf: map[int]int{}}
	isReport = strings.EqualFold(b.names[0], "Financial Row")
	open := map[string][]int{}
	for i, r := range b.rows {
		label := strings.ToLower(r.at(0).text)
		closed, isTotal := strings.CutPrefix(label, "total ")
		closed, hasDash := strings.CutPrefix(closed, "- ")
		// In a detail report, an account's heading has its opening balance, and the lines under it have no label.
		headsLines := i+1 < len(b.rows) && b.rows[i+1].at(0).text == ""
		switch headings := open[closed]; {
		case isTotal && len(headings) > 0:
			heading := headings[len(headings)-1]
			o.totalOf[heading], o.headingOf[i], open[closed] = i, heading, headings[:len(headings)-1]
			isReport = isReport || hasDash
		case label != "" && (r.allLabels() || headsLines && !isValue(r.at(0))):
			open[label] = append(open[label], i)
		}
	}
	return o, isReport
}

// reportLine is a row with figures, and where it stands.
type reportLine struct {
	row
	section, kind string
}

// report gives each account its section, and marks the lines that a sum of the accounts must not count.
func (b body) report(o outline, options Options) (*table.Table, error) {
	lines := b.reportLines(o, b.shape(options))
	if !options.KeepTotals {
		lines = slices.DeleteFunc(lines, func(line reportLine) bool { return line.kind == totalLine })
		b.notef("Headings and totals are left out; %s says where each line stands. --keep-totals keeps the totals.", sectionColumn)
	}
	var sections, kinds, spans table.Builder
	b.rows = nil
	for i, line := range lines {
		b.rows = append(b.rows, line.row)
		sections.Add(line.section)
		kinds.Add(line.kind)
		if line.kind == detailLine {
			spans.Add(table.Span(i, i))
		} else {
			spans.Add(table.Span(0, len(lines)))
		}
	}
	t, err := b.typed(options)
	if err != nil {
		return nil, err
	}
	notes := t.Notes
	t = t.With(append(guess.Meaning(t).Columns, sections.Build(sectionColumn, table.Text), kinds.Build(kindColumn, table.Text))...)
	t.Notes = notes
	kind := t.Columns[len(t.Columns)-1].Name
	nested := table.Check{Hazard: table.Nested, By: []string{kind}, Keep: table.Condition{Column: kind, Value: detailLine}}.Seeing(spans.Build("", table.Text))
	for _, c := range t.Columns {
		if c.Kind == table.Number {
			c.Meaning.Checks = append(c.Meaning.Checks, nested)
		}
	}
	return t, nil
}

func (b *body) reportLines(o outline, s shape) (lines []reportLine) {
	var path []string
	var results []udecimal.Decimal
	var untied []int
	// sum adds up the innermost section, while it has no section within it.
	var sum *udecimal.Decimal
	for i, r := range b.rows {
		var figure udecimal.Decimal
		if len(s.amounts) > 0 {
			figure, _ = numberIn(r.at(s.amounts[0]), s.mark) // a blank adds nothing
		}
		line := reportLine{row: r, section: strings.Join(path, " > "), kind: detailLine}
		_, opens := o.totalOf[i]
		_, closes := o.headingOf[i]
		switch {
		case opens:
			const deepest = 50
			path, sum = append(path[:min(len(path), deepest)], r.at(0).text), &udecimal.Decimal{}
			continue
		case r.allLabels():
			continue
		case closes:
			if sum != nil && !sum.Equal(figure) {
				untied = append(untied, r.number)
			}
			line.kind, path, sum = totalLine, path[:max(len(path)-1, 0)], nil
		case labelOf(r, false) == surelyTotal, len(path) == 0 && strings.HasPrefix(strings.ToLower(r.at(0).text), "total "):
			line.kind = totalLine
		case len(path) == 0 && isComputed(r.at(0).text, figure, results):
			line.kind = computedLine
		case sum != nil:
			*sum = sum.Add(figure)
		}
		if len(path) == 0 && line.kind != detailLine {
			results = append(results, figure)
		}
		lines = append(lines, line)
	}
	if untied != nil {
		b.doubtf("The lines above the report's own total in row %s do not add up to it.", listRows(untied))
	}
	return lines
}

// isComputed judges a line outside any section by its name, or by being the sum or difference of the two results before it.
func isComputed(label string, figure udecimal.Decimal, results []udecimal.Decimal) bool {
	label = strings.ToLower(label)
	if label == "" || isDigit(rune(label[0])) {
		return false
	}
	for _, start := range []string{"gross ", "net ", "operating profit", "operating income", "ebit", "profit "} {
		if strings.HasPrefix(label, start) {
			return true
		}
	}
	if len(results) < 2 || figure.IsZero() {
		return false
	}
	earlier, later := results[len(results)-2], results[len(results)-1]
	return figure.Equal(earlier.Sub(later)) || figure.Equal(earlier.Add(later))
}
