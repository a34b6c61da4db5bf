package bank

import (
	"fmt"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// findBalanceRows returns, in order, the rows that only their figures show to be balances, and zeroes their amounts.
func (r *reading) findBalanceRows(m movement, run running, amounts []udecimal.Decimal) (rows []int) {
	switch {
	case r.KeepRows || r.IsExact || r.date == nil:
		return nil
	case run.balance != nil:
		rows = slices.DeleteFunc(r.t.All(), func(row int) bool {
			_, moves := m.at(row)
			return moves || m.isRefused(row) || run.balance.IsBlank(row)
		})
		if len(rows) > 0 {
			r.notef("Left out as balances, not movements: row %s. --keep-totals keeps them.", r.rowList(rows))
		}
	case len(r.Balances) == 0:
		if r.Balances = r.unlabelledEnds(amounts); r.Balances != nil {
			rows = []int{0, len(amounts) - 1}
			amounts[0], amounts[len(amounts)-1] = udecimal.Zero, udecimal.Zero
			r.doubtf("Row %s of the file were left out as its opening and closing balances, which their figures fit. --keep-totals keeps them.", r.rowList(rows))
		}
	}
	return rows
}

// unlabelledEnds finds a first and a last row that are balances by their figures alone, whatever they are called.
func (r *reading) unlabelledEnds(amounts []udecimal.Decimal) []Balance {
	last := len(amounts) - 1
	if last < 2 {
		return nil
	}
	var moved udecimal.Decimal
	for _, amount := range amounts[1:last] {
		moved = moved.Add(amount)
	}
	top := Balance{Kind: Opening, Value: amounts[0], Place: fmt.Sprint("row ", r.rowNumber(0))}
	bottom := Balance{Kind: Closing, Value: amounts[last], After: len(amounts), Place: fmt.Sprint("row ", r.rowNumber(last))}
	switch {
	case moved.IsZero():
		return nil
	case top.Value.Add(moved).Equal(bottom.Value):
	case bottom.Value.Add(moved).Equal(top.Value):
		top.Kind, bottom.Kind = Closing, Opening
	default:
		return nil
	}
	// Small round figures add up by chance: 10, 20, 30.
	const chanceDigits = 4
	isRare := last > 2 && significantDigits(moved) >= chanceDigits
	if !isRare && !r.endsShareAWord() {
		return nil
	}
	return []Balance{top, bottom}
}

func significantDigits(number udecimal.Decimal) (digits int) {
	for _, r := range number.String() {
		if r >= '1' && r <= '9' {
			digits++
		}
	}
	return digits
}

// endsShareAWord reports whether the first and last rows differ, but have a word that no other row has.
func (r *reading) endsShareAWord() bool {
	last := r.t.Len() - 1
	for _, c := range r.t.Columns {
		if c.Kind != table.Text || c.Text(0) == c.Text(last) {
			continue
		}
		bottom := wordsOf(c.Text(last))
		shared := slices.DeleteFunc(wordsOf(c.Text(0)), func(word string) bool { return len(word) < 4 || !slices.Contains(bottom, word) })
		for row := 1; row < last && len(shared) > 0; row++ {
			others := wordsOf(c.Text(row))
			shared = slices.DeleteFunc(shared, func(word string) bool { return slices.Contains(others, word) })
		}
		if len(shared) > 0 {
			return true
		}
	}
	return false
}
