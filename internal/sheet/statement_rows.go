package sheet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/sheet/bank"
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
	return s.date >= 0 && !isDay(value) && !(s.namesDays && isCount)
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
		isText := s.lacksDate(r) && !slices.ContainsFunc(s.amounts, func(column int) bool { return r.at(column).text != "" && !isRule(r.at(column).text) })
		switch {
		case isRule(strings.Join(r.texts(), "")):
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
func isRule(text string) bool {
	const shortest = 6
	return len(text) >= shortest && (strings.Trim(text, "*=_") == "" || strings.Trim(text, "-") == "")
}

func (r row) texts() []string {
	texts := make([]string, len(r.cells))
	for i, c := range r.cells {
		texts[i] = c.text
	}
	return texts
}

func listRows(numbers []int) string {
	const listed = 10
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.Itoa(number)
	}
	return table.List(texts, listed)
}

// balanceRow is a balance, with the number of the row that stated it.
type balanceRow struct {
	bank.Balance
	number int
}

// takeBalances leaves out the rows that state a balance, and returns these with any above the header.
func (b *body) takeBalances(s shape) (stated []balanceRow) {
	for _, r := range b.above {
		if label := balanceLabel(r); label.IsPlain && label.Kind != bank.Interim {
			if balance, ok := (body{}).balanceIn(r, label, s.mark); ok {
				stated = append(stated, balance)
			}
		}
	}
	var found []balanceRow
	var numbers []int
	kinds := map[bank.BalanceKind]int{}
	for i, r := range b.rows {
		label := balanceLabel(r)
		isBalance := label.IsPlain && (label.Kind != bank.Interim || b.saysNoMore(i)) ||
			label.IsBalance && s.lacksDate(r) && (r.at(s.date).text == "" || bank.ReadLabel(r.at(s.date).text).IsBalance)
		if !isBalance {
			continue
		}
		if balance, ok := b.balanceIn(r, label, s.mark); ok {
			found, numbers = append(found, balance), append(numbers, r.number)
			kinds[label.Kind]++
		}
	}
	switch {
	case found == nil, s.date < 0 && (kinds[bank.Opening] == 0 || kinds[bank.Closing] == 0):
		return stated
	case kinds[bank.Opening] > 1 && len(kinds) == 1:
		// In a ledger, these are the lines of a journal.
		b.doubtf("Row %s of the file are opening balances, and a total counts any amount in them.", listRows(numbers))
		return nil
	}
	b.rows = slices.DeleteFunc(b.rows, func(r row) bool {
		_, isBalance := slices.BinarySearch(numbers, r.number)
		return isBalance
	})
	b.hasBalances = true
	b.notef("Left out as balances, not movements: row %s. --keep-totals keeps them.", listRows(numbers))
	return append(stated, found...)
}

func balanceLabel(r row) (found bank.Label) {
	for _, c := range r.cells {
		if label := bank.ReadLabel(c.text); label.IsPlain || label.IsBalance && !found.IsPlain {
			found = label
		}
	}
	return found
}

// saysNoMore reports whether a row has no text of its own but its label. A payment may be of the type "Balance".
func (b body) saysNoMore(at int) bool {
	const longestCode = 3
	neighbour := b.rows[max(at-1, 0)]
	if at == 0 && len(b.rows) > 1 {
		neighbour = b.rows[1]
	}
	for column, c := range b.rows[at].cells {
		isAccount := c == neighbour.at(column) && strings.ContainsFunc(c.text, isDigit)
		if len(c.text) > longestCode && !isValue(c) && !isAccount && !bank.ReadLabel(c.text).IsPlain {
			return false
		}
	}
	return true
}

// balanceIn picks a row's figure: the last with decimals, or what follows a colon in its label.
func (b body) balanceIn(r row, label bank.Label, mark rune) (found balanceRow, ok bool) {
	found = balanceRow{number: r.number, Balance: bank.Balance{Kind: label.Kind, Place: "row " + strconv.Itoa(r.number), Cells: map[string]string{}}}
	best := 0
	for column, c := range r.cells {
		name := ""
		if column < len(b.names) {
			name = b.names[column]
		}
		found.Cells[name] = c.text
		if label, figure, hasColon := strings.Cut(c.text, ": "); hasColon && bank.ReadLabel(label).IsBalance {
			c = cell{text: figure}
		}
		value, isNumber := numberIn(c, mark)
		if !isNumber || isDay(c) {
			continue
		}
		rank := 1 + value.Abs().Sign()
		if value.Prec() > 0 {
			rank += 2
		}
		if rank >= best {
			found.Value, found.Column, best = value, name, rank
		}
	}
	return found, best > 0
}

// place says how many of the rows that are left stand above each balance.
func (b body) place(stated []balanceRow) (balances []bank.Balance) {
	for _, balance := range stated {
		balance.After, _ = slices.BinarySearchFunc(b.rows, balance.number, func(r row, number int) int { return r.number - number })
		balances = append(balances, balance.Balance)
	}
	return balances
}
