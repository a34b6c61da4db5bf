package bank

import (
	"slices"
	"strings"
	"unicode"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
	"nsx/internal/table/guess"
)

func isCurrencyCode(word string) bool { return guess.IsCurrencyCode(strings.ToUpper(word)) }

// best returns the first column with the highest score, or nil if none has one above zero.
func best(columns []*table.Column, score func(*table.Column) int) (found *table.Column) {
	highest := 0
	for _, c := range columns {
		if points := score(c); points > highest {
			found, highest = c, points
		}
	}
	return found
}

func pointsIf(holds bool, points int) int {
	if holds {
		return points
	}
	return 0
}

func filled(c *table.Column) (count int) {
	for row := range c.Len() {
		count += pointsIf(!c.IsBlank(row), 1)
	}
	return count
}

// holdsWords also takes a column such as "Type", whose name made it one of ids.
func holdsWords(c *table.Column) bool {
	for row := 0; c.Kind == table.ID && row < c.Len(); row++ {
		if text := c.Text(row); text != "" && !strings.ContainsFunc(text, unicode.IsDigit) {
			return true
		}
	}
	return c.Kind == table.Text
}

// bookingDate returns the column that dates the movements, or nil.
func bookingDate(t *table.Table) *table.Column {
	return best(t.Columns, func(c *table.Column) int {
		if !c.Kind.IsDate() {
			return 0
		}
		return 1 + pointsIf(2*filled(c) > c.Len(), 8) + pointsIf(!isConstant(c), 4) +
			pointsIf(bookingWords.isIn(c.Name), 2) + pointsIf(!otherDateWords.isIn(c.Name), 1)
	})
}

// dateOrder compares the steps up and down from each date to the next.
func dateOrder(date *table.Column) (newestFirst, hasOrder bool) {
	leaning := 0
	for row := 1; row < date.Len(); row++ {
		if !date.IsBlank(row) && !date.IsBlank(row-1) {
			leaning += date.Compare(row, row-1)
		}
	}
	return leaning < 0, leaning != 0
}

// likeliestAmount returns the column that holds each row's one amount, or nil.
func (r *reading) likeliestAmount() *table.Column {
	return best(r.figures, func(c *table.Column) int {
		if c.Kind == table.Blank {
			return 0
		}
		negative, positive := countSigns(c)
		return 1 + pointsIf(2*(negative+positive) > c.Len(), 16) + pointsIf(!otherAmountWords.isIn(c.Name), 8) +
			pointsIf(amountWords.isIn(c.Name), 4) + pointsIf(!c.IsWhole() || c.Meaning.Role == table.Money, 2) + pointsIf(negative > 0, 1)
	})
}

// isCode reports whether whole numbers are account numbers or references, by their name or by their length.
func isCode(c *table.Column) bool {
	if c.Kind != table.Number || !c.IsWhole() || !isUnsigned(c) {
		return false
	}
	if namesAccountOfSide(c.Name) {
		return true
	}
	if c.Meaning.Role != "" || guess.IsMeasure(c.Name) || amountWords.isIn(c.Name) || isBalanceName(c.Name) || sideOf(c.Name) != untold {
		return false
	}
	if codeWords.isIn(c.Name) {
		return true
	}
	// Large amounts in a currency without cents are mostly round, and differ in length.
	const shortest = 7
	round, count := 0, 0
	for row := range c.Len() {
		if signOf(c, row) == 0 {
			continue
		}
		if len(c.Text(row)) < shortest {
			return false
		}
		count++
		round += pointsIf(strings.HasSuffix(c.Text(row), "00"), 1)
	}
	return 2*round < count || count > 1 && isConstant(c)
}

// namesAccountOfSide is true of a journal's "Debit account" and "Cr Acct No.", which hold no amounts.
func namesAccountOfSide(name string) bool {
	const (
		accounts vocabulary = "account acct acc gl konto"
		fillers  vocabulary = accounts + " no number nr code id"
	)
	words := wordsOf(name)
	return len(words) > 1 && (debitWords.has(words[0]) || creditWords.has(words[0])) && accounts.has(words[1]) &&
		!slices.ContainsFunc(words[2:], func(word string) bool { return !fillers.has(word) })
}

// layout names the columns that a reconciliation reads.
func (r *reading) layout(amount string, sign, account *table.Column) *table.Statement {
	layout := &table.Statement{Date: r.date.Name, Amount: amount}
	reference := best(r.t.Columns, func(c *table.Column) int {
		if c.Kind != table.ID && c.Kind != table.Text {
			return 0
		}
		return pointsIf(referenceWords.isIn(c.Name), 1+filled(c))
	})
	if reference != nil {
		layout.Reference = reference.Name
	}
	if sign != nil {
		layout.Sign = sign.Name
	}
	if account != nil && !r.isCurrency[account] {
		layout.Account = account.Name
	}
	for _, c := range r.t.Columns {
		saysLittle := r.isCurrency[c] || c.Len() > 2 && isConstant(c) && !guess.IsFreeText(c.Name)
		if holdsWords(c) && !saysLittle && !slices.Contains([]*table.Column{reference, sign, account}, c) {
			layout.Description = append(layout.Description, c.Name)
		}
	}
	return layout
}

// doubtVoided names the rows that a status column says never moved any money.
func (r *reading) doubtVoided() {
	for _, c := range r.t.Columns {
		if !holdsWords(c) || !statusWords.isIn(c.Name) {
			continue
		}
		if rows := slices.DeleteFunc(r.t.All(), func(row int) bool { return !voidWords.has(strings.ToLower(c.Text(row))) }); len(rows) > 0 {
			r.doubtf("Row %s of the file may have moved no money, as %s says %s, yet a total counts it.", r.rowList(rows), quote(c.Name), quote(c.Text(rows[0])))
		}
	}
}

// doubtUndated names the amounts that have no date, which may be pending or a summary.
func (r *reading) doubtUndated(amounts []udecimal.Decimal) {
	if r.date == nil || r.date.Meaning.Doubt != "" {
		return
	}
	if rows := slices.DeleteFunc(r.t.All(), func(row int) bool { return !r.date.IsBlank(row) || amounts[row].IsZero() }); len(rows) > 0 {
		r.doubtf("Row %s of the file has an amount but nothing in %s; a total counts it.", r.rowList(rows), quote(r.date.Name))
	}
}
