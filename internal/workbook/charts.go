package workbook

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/sheet"
	"nsx/internal/table"
)

// plot is the figures of a chart. They stand beside it, so that a reader can check it.
type plot struct {
	title, axis string
	series      []string
	points      []point
	isJudged    bool
}

// point has a float64 or nil for each series.
type point struct {
	name   string
	values []any
}

const mostSeries = 3

// chartFor returns the kind of chart that suits a sheet, or "".
func chartFor(s Sheet) Chart {
	for _, chart := range []Chart{Trend, Variance} {
		s.Chart = chart
		if len(s.plot().points) > 2 {
			return chart
		}
	}
	return ""
}

func chartsPage(book Book) sheet.Page {
	const chartColumn, mostOnPaper = mostSeries + 3, 3
	page := sheet.Page{Name: chartsTab, Widths: []float64{36, 14, 14, 14, 2, 94}}
	addTitle(&page, chartsTab, book.Caption)
	for _, s := range book.Sheets {
		p := s.plot()
		if len(p.points) < 2 {
			continue
		}
		c := s.caption
		page.Add(sheet.Plain)
		page.Add(sheet.Section, sheet.Cell{Value: p.title, Span: len(page.Widths)})
		addAcross(&page, sheet.Note, joined("  ·  ", c.Title, c.Entity, periodOf(c), currencyOf(c), s.flag()))
		header := texts(p.axis)
		for _, name := range p.series {
			header = append(header, sheet.Cell{Value: name, IsRight: true})
		}
		page.Charts = append(page.Charts, sheet.Chart{
			Header: page.Add(sheet.Header, header...), Points: len(p.points), Series: len(p.series),
			AsBars: s.Chart == Variance, IsJudged: p.isJudged, Column: chartColumn,
		})
		for _, point := range p.points {
			cells := texts(point.name)
			for _, value := range point.values {
				cells = append(cells, sheet.Cell{Value: value, Format: sheet.WholeFormat, IsRight: true})
			}
			page.Add(sheet.Ruled, cells...)
		}
		for range sheet.ChartRows - len(p.points) {
			page.Add(sheet.Plain)
		}
	}
	page.IsOnePage = len(page.Charts) <= mostOnPaper
	return page
}

// plot has no points if the sheet has nothing to draw, or figures in several currencies.
func (s Sheet) plot() plot {
	if s.Table == nil || s.Table.Len() == 0 || s.Chart == "" || !isInOneCurrency(s.Table) {
		return plot{}
	}
	b := bodyOf(s)
	switch {
	case s.Chart == Variance:
		return b.variances()
	case b.isList:
		return b.trendOfRows()
	}
	return b.trendOfColumns()
}

func isInOneCurrency(t *table.Table) bool {
	_, isOne := currencyIn(t)
	return isOne
}

// currencyIn returns the currency that a table names for its amounts, and false if it names several.
func currencyIn(t *table.Table) (currency string, isOne bool) {
	for _, c := range t.Columns {
		for row := range c.Len() {
			unit := cmp.Or(c.Meaning.Measure.Currency, c.Unit(row))
			currency = cmp.Or(currency, unit)
			if unit != "" && unit != currency {
				return "", false
			}
		}
	}
	return currency, true
}

func figureAt(c *table.Column, row int) any {
	if number, err := strconv.ParseFloat(c.Text(row), 64); err == nil {
		return number
	}
	return nil
}

// namesPeriod is true of "Oct 2026", "FY2026" and "2026-10".
func namesPeriod(name string) bool {
	return strings.Contains(name, "20") && !strings.Contains(name, " / ") && strings.TrimRight(name, "0123456789") != name
}

// trendOfColumns draws a statement's main lines over its columns of periods.
func (b body) trendOfColumns() plot {
	lines := slices.DeleteFunc(slices.Clone(b.lines), func(l line) bool {
		return l.row == noRow || !slices.Contains([]string{"total revenue", "total income", "total sales", "gross profit", "net income", "net profit", "net profit/(loss)"}, strings.ToLower(b.label(l)))
	})
	if len(lines) < 2 {
		lines = slices.DeleteFunc(slices.Clone(b.lines), func(l line) bool { return l.look != sheet.Total })
	}
	lines = lines[:min(len(lines), mostSeries)]
	p := plot{title: "Trend", axis: "Period"}
	for _, l := range lines {
		p.series = append(p.series, b.label(l))
	}
	for _, c := range b.columns {
		name := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(c.Name, " actual"), " amount"), " balance")
		if c.Kind != table.Number || !namesPeriod(name) || len(lines) == 0 {
			continue
		}
		var values []any
		for _, l := range lines {
			values = append(values, figureAt(c, l.row))
		}
		p.points = append(p.points, point{name: name, values: values})
	}
	return p
}

// trendOfRows draws a list that has one row for each period.
func (b body) trendOfRows() plot {
	const mostPoints = 36
	periods := b.columns[0]
	if !slices.Contains([]string{"month", "quarter", "year", "period"}, periods.Name) || len(b.lines) > mostPoints {
		return plot{}
	}
	drawn := slices.DeleteFunc(slices.Clone(b.columns[1:]), func(c *table.Column) bool {
		return c.Meaning.Role != table.Money && c.Name != "closing" || slices.Contains([]string{"variance", "change", "opening"}, c.Name)
	})
	drawn = drawn[:min(len(drawn), mostSeries)]
	p := plot{title: "Trend", axis: headingOf(periods.Name)}
	for _, c := range drawn {
		p.series = append(p.series, headingOf(c.Name))
	}
	for _, l := range b.lines {
		name := b.label(l)
		if l.look == sheet.Total {
			break
		}
		if len(drawn) == 0 || slices.ContainsFunc(p.points, func(other point) bool { return other.name == name }) {
			return plot{}
		}
		var values []any
		for _, c := range drawn {
			values = append(values, figureAt(c, l.row))
		}
		p.points = append(p.points, point{name: name, values: values})
	}
	return p
}

// variances draws the largest differences, by their effect where the sheet gives one.
func (b body) variances() plot {
	const mostBars = 10
	t := table.New(b.columns...)
	changes := cmp.Or(columnOf(t, "variance"), columnOf(t, "change"), columnOf(t, "total variance"), columnOf(t, "total change"))
	if changes == nil {
		return plot{}
	}
	effects := cmp.Or(columnOf(t, "effect"), columnOf(t, "total effect"))
	p := plot{title: "Largest changes", series: []string{"Increase", "Decrease"}, isJudged: effects != nil}
	if p.isJudged {
		p.title, p.series = "Largest variances, by their effect", []string{"Favourable", "Unfavourable"}
	}
	change := func(l line) float64 {
		number, _ := figureAt(changes, l.row).(float64) // a blank is no change
		return number
	}
	items := slices.DeleteFunc(slices.Clone(b.lines), func(l line) bool {
		isRest := strings.HasPrefix(b.label(l), "(") && strings.HasSuffix(b.label(l), " more)")
		return l.look != sheet.Plain && l.look != sheet.Ruled || change(l) == 0 || isRest
	})
	slices.SortStableFunc(items, func(x, y line) int { return cmp.Compare(math.Abs(change(y)), math.Abs(change(x))) })
	for _, l := range items[:min(len(items), mostBars)] {
		size := math.Abs(change(l))
		values := []any{size, nil}
		if p.isJudged && effects.Text(l.row) != "favourable" || !p.isJudged && change(l) < 0 {
			values = []any{nil, -size}
		}
		p.points = append(p.points, point{name: b.label(l), values: values})
	}
	p.axis = b.firstHeading()
	return p
}
