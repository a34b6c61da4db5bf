package journals

import (
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/sheet"
)

// runningSums tells whether a row's figures add up some run of rows that ends before it.
type runningSums struct {
	debit, credit, amount udecimal.Decimal
	// starts has the sums as they stood before each row.
	starts map[[3]string]bool
}

func (s *runningSums) less(read figures) [3]string {
	return [3]string{s.debit.Sub(read[debit].Value).String(), s.credit.Sub(read[credit].Value).String(), s.amount.Sub(read[amount].Value).String()}
}

func (s *runningSums) add(read figures) {
	if s.starts == nil {
		s.starts = map[[3]string]bool{}
	}
	s.starts[s.less(nil)] = true
	s.debit, s.credit, s.amount = s.debit.Add(read[debit].Value), s.credit.Add(read[credit].Value), s.amount.Add(read[amount].Value)
}

// isTotal reports whether a row without an account is a total. One that says so and does not add up is a problem.
func (s *Sheet) isTotal(r sheet.FileRow, read figures, sums *runningSums) bool {
	if s.namesAccount(r) {
		return false
	}
	isLabelled := slices.ContainsFunc(r.Cells, sheet.FileCell.NamesTotal)
	if read.areZero() {
		return isLabelled
	}
	addsUp := sums.starts[sums.less(read)]
	if isLabelled && !addsUp {
		s.problems.Add([]int{r.Number}, "this total is not the sum of the rows above it")
	}
	// Without a label it could be a line that lacks its account, which has one side, or a date.
	hasOneSide := s.has(debit) && (read[debit].Value.IsZero() || read[credit].Value.IsZero())
	return isLabelled || addsUp && !hasOneSide && s.cell(r, date).Text == "" && s.cell(r, memo).Text == ""
}
