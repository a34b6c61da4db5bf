package sheet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nsx/internal/table"
)

// shape is where most rows have their date and their amounts.
type shape struct {
	// date is -1 unless most rows with an amount have a date.
	date    int
	amounts []int
	mark    rune
	// namesDays is set if the date column's name lets a plain number be a day.
	namesDays bool
}

func (b body) shape(options Options) shape {
	sample := b
	sample.rows = b.rows[:min(len(b.rows), headerSearchRows)]
	columns := sample.survey()
	s := shape{date: -1}
	dates, amounts := 0, 0
	var marks []rune
	for _, c := range columns {
		switch {
		case c.dates > dates && 3*c.dates >= c.values:
			s.date, s.namesDays, dates = c.index, isDateName(c.name), c.dates
		case c.dates == 0 && c.amounts > 0 && 2*c.amounts >= c.values && c.hint.Kind != table.ID:
			s.amounts, amounts = append(s.amounts, c.index), max(amounts, c.amounts)
			if c.mark != 0 {
				marks = append(marks, c.mark)
			}
		}
	}
	if 2*dates < amounts || amounts == 0 {
		s.date = -1
	}
	s.mark = cmp.Or(options.Decimal, only(marks), '.')
	return s
}

// lacksDate is true only in a table whose rows have dates.
func (s shape) lacksDate(r row) bool {
	value := r.at(s.date)
	_, isCount := numberAsDate(value.text)
	return s.date >= 0 && !isDay(value) && (!s.namesDays || !isCount)
}

func (s shape) hasAmount(r row) bool {
	return slices.ContainsFunc(s.amounts, func(column int) bool { return isFigure(r.at(column)) })
}

// joinContinued adds a line that only goes on with the text to the row above, and leaves out titles between rows.
func (b *body) joinContinued(s shape) {
	var kept []row
	var titles []int
	// more has the further texts of the last row that was kept, by column.
	more := map[int][]string{}
	finish := func() {
		for column, texts := range more {
			last := &kept[len(kept)-1]
			last.set(column, cell{text: strings.TrimSpace(last.at(column).text + " " + strings.Join(texts, " "))})
		}
		clear(more)
	}
	joined := 0
	for _, r := range b.rows {
		isText := s.lacksDate(r) && !slices.ContainsFunc(s.amounts, func(column int) bool { return r.at(column).text != "" })
		switch {
		case isText && r.at(s.date).text != "" && r.filled() <= max(2, len(b.names)/2):
			titles = append(titles, r.number)
		case isText && len(kept) > 0 && r.at(0).text == "" && r.at(s.date).text == "" && r.continues(kept[len(kept)-1]):
			for column, c := range r.cells {
				if c.text != "" {
					more[column] = append(more[column], c.text)
				}
			}
			joined++
		default:
			finish()
			kept = append(kept, r)
		}
	}
	finish()
	b.rows = kept
	if joined > 0 {
		b.notef("Joined to the row above, as more of its text: %s.", table.Count(joined, "line"))
	}
	if titles != nil {
		b.notef("Left out as text between the rows: row %s.", listRows(titles))
	}
}

// dropSummary leaves out a small table of its own under the last dated row, which starts with labels where amounts were.
func (b *body) dropSummary(s shape) {
	const mostRows = 20
	start := -1
	for i := len(b.rows) - 1; i > 0 && i > len(b.rows)-mostRows && s.lacksDate(b.rows[i]); i-- {
		r := b.rows[i]
		headsAmounts := slices.ContainsFunc(s.amounts, func(column int) bool {
			return strings.ContainsFunc(r.at(column).text, unicode.IsLetter) && !isPlaceholder(r.at(column).text)
		})
		if r.allLabels() && headsAmounts {
			start = i
		}
	}
	if start >= 0 {
		b.doubtf("What follows from row %d on has other columns and no dates, and is left out as a summary.", b.rows[start].number)
		b.rows = b.rows[:start]
	}
}

// continues reports whether adding a row's cells to those above would spoil no date.
func (r row) continues(above row) bool {
	for column, c := range r.cells {
		if c.text != "" && isDate(above.at(column).text) {
			return false
		}
	}
	return true
}

// isRule is true of a line such as ******** that is drawn under a header.
func (r row) isRule() bool {
	const shortest = 6
	length := 0
	for _, c := range r.cells {
		if strings.Trim(c.text, "*=_-") != "" {
			return false
		}
		length = max(length, len(c.text))
	}
	return length >= shortest
}

func listRows(numbers []int) string {
	const listed = 10
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.Itoa(number)
	}
	return table.List(texts, listed)
}
