package journals

import (
	"cmp"
	"errors"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/sheet"
	"nsx/internal/table"
)

// entry is a row of the table, with the lines that it gives.
type entry struct {
	sheet.FileRow
	lines []writtenLine
	// afterBreak is set if an empty row or a total comes before it, and isBad if it has a problem.
	afterBreak, isBad bool
}

// writtenLine is a line in the sheet's words. Its amount is debit minus credit.
type writtenLine struct {
	account, name string
	amount        udecimal.Decimal
	currencySign  string
}

// entries reads each row's lines, and proves the sheet's own totals by them.
func (s *Sheet) entries(rows []sheet.FileRow) (entries []entry) {
	var sums runningSums
	var empty []int
	afterTotal := false
	for at, r := range rows {
		e := entry{FileRow: r, afterBreak: afterTotal || at > 0 && r.Number > rows[at-1].Number+1}
		figures, err := s.figures(r)
		afterTotal = err == nil && s.isTotal(r, figures, &sums)
		if afterTotal {
			continue
		}
		if err == nil {
			sums.add(figures)
			e.lines, err = s.linesOf(r, figures)
		}
		if err != nil {
			e.isBad = true
			s.problems.Add([]int{r.Number}, "%v", err)
		} else if e.lines == nil && s.namesAccount(r) {
			empty = append(empty, r.Number)
		}
		entries = append(entries, e)
	}
	if empty != nil {
		s.Notes = append(s.Notes, "Left out, having no amount: row "+table.Line(spanRows(empty), 200)+".")
	}
	return entries
}

// figures are a row's cells for debit, credit and amount.
type figures map[field]sheet.Amount

func (f figures) areZero() bool {
	return f[debit].Value.IsZero() && f[credit].Value.IsZero() && f[amount].Value.IsZero()
}

func (s *Sheet) figures(r sheet.FileRow) (figures, error) {
	read := figures{}
	for _, f := range []field{debit, credit, amount} {
		figure, err := s.notation.Amount(s.cell(r, f))
		// Beside no account, words under Debit are a remark, such as who signed the sheet.
		if err != nil && (s.namesAccount(r) || s.cell(r, f).IsFigure()) {
			return nil, err
		}
		_, inHeading := headingKey(s.cell(s.header, f).Text)
		figure.Currency = cmp.Or(figure.Currency, inHeading)
		read[f] = figure
	}
	return read, nil
}

func (s *Sheet) namesAccount(r sheet.FileRow) bool {
	return slices.ContainsFunc(s.cellsOf([]sheet.FileRow{r}, account, accountName, debitAccount, debitName, creditAccount, creditName), func(c sheet.FileCell) bool {
		return c.Text != "" && !c.NamesTotal()
	})
}

func (s *Sheet) linesOf(r sheet.FileRow, read figures) ([]writtenLine, error) {
	if read.areZero() {
		return nil, nil
	}
	line := func(words, name field, value udecimal.Decimal) writtenLine {
		sign := cmp.Or(read[amount].Currency, read[debit].Currency, read[credit].Currency)
		return writtenLine{account: s.cell(r, words).Text, name: s.cell(r, name).Text, amount: value, currencySign: sign}
	}
	value, err := s.signed(r, read)
	var lines []writtenLine
	switch {
	case s.isPaired() && s.has(debit) && (s.has(debitAccount) || s.has(debitName)):
		lines, err = []writtenLine{line(debitAccount, debitName, read[debit].Value), line(creditAccount, creditName, read[credit].Value.Neg())}, nil
		lines = slices.DeleteFunc(lines, func(l writtenLine) bool { return l.amount.IsZero() })
	case s.has(debitAccount) || s.has(debitName):
		lines = []writtenLine{line(debitAccount, debitName, value), line(creditAccount, creditName, value.Neg())}
	case s.isPaired():
		lines = []writtenLine{line(account, accountName, value), line(creditAccount, creditName, value.Neg())}
	default:
		lines = []writtenLine{line(account, accountName, value)}
	}
	// A journal of several debits and one credit leaves a side of each row empty.
	lines = slices.DeleteFunc(lines, func(l writtenLine) bool { return l.account == "" && l.name == "" })
	if len(lines) == 0 {
		return nil, errors.New("it has an amount but no account")
	}
	return lines, err
}

// signed returns a row's debit minus credit.
func (s *Sheet) signed(r sheet.FileRow, read figures) (udecimal.Decimal, error) {
	value, marked := read[amount].Value, cmp.Or(sideNamed(s.cell(r, side).Text), read[amount].Side)
	switch {
	case !read[debit].Value.IsZero() && !read[credit].Value.IsZero():
		return value, errors.New("it has both a debit and a credit for one account")
	case !s.has(amount) && s.creditsAreNegative:
		return read[debit].Value.Add(read[credit].Value), nil
	case !s.has(amount):
		return read[debit].Value.Sub(read[credit].Value), nil
	case s.has(side) && marked == "":
		return value, errors.New("it says neither debit nor credit")
	case marked == "DR" && value.IsNeg():
		return value, errors.New("a negative amount is marked as a debit")
	case marked == "CR":
		return value.Abs().Neg(), nil
	}
	return value, nil
}
