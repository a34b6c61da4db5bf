package sheet

import (
	"slices"
	"strconv"
	"strings"

	"nsx/internal/sheet/bank"
)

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
