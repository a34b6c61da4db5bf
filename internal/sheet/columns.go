package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// blanksPerCell is how many blanks of a table take the memory of one cell of a grid.
const blanksPerCell = 6

// column is one column of a body, with what its cells showed.
type column struct {
	name  string
	index int
	rows  []row
	hint  table.Hint
	// isSortCode keeps 30-11-22 from being a date, and from settling the order of the real ones.
	isSortCode bool

	values, amounts, dates   int
	hasCredits, hasNegatives bool
	// notAmount and notDate are the first rows that hold something else.
	notAmount, notDate *row
	// words are the values that are no dates, and wordRows their rows, until hasOther shows more than a few plain words.
	words    []string
	wordRows []int
	hasOther bool
	mark     rune
	order    table.DateOrder
}

// typed types the body's columns. A decimal mark or a date order that one
// column proves holds for those that prove none.
func (b body) typed(options Options) (*table.Table, error) {
	filled := 0
	for _, r := range b.rows {
		filled += r.filled()
	}
	if err := checkDensity(len(b.rows)*len(b.names)/blanksPerCell, filled); err != nil {
		return nil, err
	}
	surveyed := b.survey()
	mark, order := agreed(surveyed)
	var columns []*table.Column
	for _, c := range surveyed {
		typed, err := c.build(cmp.Or(options.Decimal, c.mark, mark), cmp.Or(options.Dates, c.order, order))
		if err != nil {
			return nil, err
		}
		columns = append(columns, typed...)
	}
	if b.titles != nil {
		var titles table.Builder
		for _, r := range b.rows {
			titles.Add(b.titles[r.number])
		}
		columns = append(columns, titles.Build(sectionColumn, table.Text))
	}
	t := table.New(columns...)
	t.Completeness, t.Doubts, t.Notes = table.Complete, b.doubts, b.notes
	return t, nil
}

func (b body) survey() []column {
	var columns []column
	for i, name := range b.names {
		if name == "" {
			continue
		}
		c := column{name: name, index: i, rows: b.rows, hint: guess.Hint(name), isSortCode: isSortCodeName(name)}
		holdsDays := isDateName(name)
		for r := range b.rows {
			c.inspect(&b.rows[r], holdsDays)
		}
		columns = append(columns, c)
	}
	return columns
}

func (c *column) inspect(r *row, holdsDays bool) {
	value := r.at(c.index)
	if value.text == "" || isPlaceholder(value.text) {
		return
	}
	c.values++
	parsed, isAmount := parseAmount(value)
	if isAmount {
		c.amounts++
		c.hasCredits, c.hasNegatives = c.hasCredits || parsed.side == "CR", c.hasNegatives || parsed.negative
		if c.mark == 0 {
			c.mark, _ = parsed.proves()
		}
	} else {
		c.notAmount = cmp.Or(c.notAmount, r)
	}

	isDay := false
	switch {
	case c.isSortCode:
	case !isAmount:
		var written table.WrittenDate
		if written, isDay = readDate(value.text); isDay {
			c.order = cmp.Or(c.order, written.Proves())
		}
	case holdsDays:
		_, isDay = numberAsDate(value.text)
	case c.hint.Kind != table.ID:
		_, isDay = compactDate(value.text)
	}
	if !isDay {
		c.noteWord(value.text, r.number)
		c.notDate = cmp.Or(c.notDate, r)
		return
	}
	c.dates++
}

func (c column) isAmounts() bool {
	return c.values > 0 && c.notAmount == nil && c.hint.Kind != table.ID && c.hint.Kind != table.Text
}

// agreed returns the mark and the order on which all columns that prove one agree.
func agreed(columns []column) (rune, table.DateOrder) {
	var marks []rune
	var orders []table.DateOrder
	for _, c := range columns {
		if c.mark != 0 && c.isAmounts() {
			marks = append(marks, c.mark)
		}
		if c.order != "" && c.isDates() {
			orders = append(orders, c.order)
		}
	}
	return only(marks), only(orders)
}

func only[T comparable](values []T) (value T) {
	values = slices.Compact(values)
	if len(values) == 1 {
		return values[0]
	}
	return value
}

// build returns the typed column, and after it one for its currencies if it has several.
func (c column) build(mark rune, order table.DateOrder) ([]*table.Column, error) {
	if c.isDates() {
		dates, err := c.asDates(order)
		return []*table.Column{dates}, err
	}
	if c.isAmounts() {
		return c.asAmounts(mark)
	}
	var cells table.Builder
	for _, r := range c.rows {
		cells.Add(r.at(c.index).text)
	}
	text := cells.Infer(c.name, c.hint)
	switch {
	case text.Kind != table.Text || c.hint.Kind == table.Text:
	case 2*c.dates >= c.values && c.dates > 0:
		text.Meaning.Doubt = fmt.Sprintf("kept as text, because %s is not a date; correct the file", c.cite(*c.notDate))
	case 2*c.amounts >= c.values && c.notAmount != nil:
		text.Meaning.Doubt = fmt.Sprintf("kept as text, because %s is not a number; if these are amounts, correct the file", c.cite(*c.notAmount))
	}
	return []*table.Column{text}, nil
}

func (c column) asAmounts(mark rune) ([]*table.Column, error) {
	var numbers, currencies table.Builder
	var meaning table.Meaning
	seen := map[string]bool{}
	// A card's statement may mark only its credits.
	marksCredits := c.hasCredits && !c.hasNegatives
	for _, r := range c.rows {
		value := r.at(c.index)
		parsed, ok := parseAmount(value)
		currencies.Add(parsed.currency)
		if strings.EqualFold(value.text, table.NotAvailable) {
			numbers.AddRefused()
			meaning.Doubt = c.cite(r) + " has no figure"
			continue
		}
		if !ok {
			numbers.Add("")
			continue
		}
		if marksCredits && parsed.side == "" {
			parsed.negative = true
			meaning.Doubt = "CR was read as positive, and an amount without it as negative"
		}
		text, err := c.spell(parsed, mark, r)
		if err != nil {
			return nil, err
		}
		numbers.Add(text)
		if parsed.currency != "" {
			seen[parsed.currency], meaning.Role = true, table.Money
		}
		if parsed.percent {
			meaning.Role = table.Rate
		}
		if parsed.side != "" {
			meaning.Doubt = cmp.Or(meaning.Doubt, "CR was read as positive and DR as negative")
		}
	}
	amounts := numbers.Build(c.name, table.Number)
	if len(seen) < 2 {
		return []*table.Column{amounts.Means(meaning)}, nil
	}
	units := currencies.Build(c.name+" currency", table.Text)
	meaning.Checks = []table.Check{table.Check{Hazard: table.Currencies, By: []string{units.Name}}.Seeing(units)}
	return []*table.Column{amounts.Means(meaning), units}, nil
}

func (c column) spell(parsed amount, mark rune, r row) (string, error) {
	if mark == 0 {
		if _, open := parsed.proves(); open {
			return "", fmt.Errorf("%s may have a decimal or a thousands mark, and no other number settles it; say which with --decimal point or --decimal comma", c.cite(r))
		}
		mark = '.'
	}
	text, ok := parsed.spell(mark)
	if !ok {
		return "", fmt.Errorf("%s does not have %q as its decimal mark, as other numbers or --decimal say; correct it, or the flag", c.cite(r), mark)
	}
	return text, nil
}

func (c column) cite(r row) string {
	return fmt.Sprintf("%s in row %d of %s", table.Quote(r.at(c.index).text, valueWidth), r.number, table.Quote(c.name, valueWidth))
}

// isPlaceholder reports whether text stands for no value: an accountant's dash, "$ -", or n/a.
func isPlaceholder(text string) bool {
	rest := strings.Trim(text, "-–—− ")
	return rest == "" || rest != text && isCurrency(rest) || strings.EqualFold(text, table.NotAvailable) || text == "NULL"
}
