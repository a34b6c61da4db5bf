package results

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// total is a number column's sum, or why it has none.
type total struct {
	sum     udecimal.Decimal
	refusal *table.Refusal
}

func (s Summary) totals() map[*table.Column]total {
	totals := map[*table.Column]total{}
	all := s.Table.All()
	for _, c := range s.Table.Columns {
		if c.Kind == table.Number {
			sum, refusal := s.Table.Sum(c, all)
			totals[c] = total{sum, refusal}
		}
	}
	return totals
}

// statistics describes a column in a few words.
func (s Summary) statistics(c *table.Column, total total) string {
	parts := []string{string(c.Kind)}
	switch c.Kind {
	case table.Blank:
		return parts[0]
	case table.Number:
		parts = append(parts, span(c), "sum "+s.sum(total))
	case table.Date, table.DateTime:
		parts = append(parts, span(c))
	default:
		parts = append(parts, variety(c))
	}
	blanks := 0
	for row := range c.Len() {
		if c.IsBlank(row) {
			blanks++
		}
	}
	if blanks > 0 {
		parts = append(parts, comma(blanks)+" blank")
	}
	return strings.Join(parts, ", ")
}

func (s Summary) sum(total total) string {
	switch {
	case total.refusal != nil:
		return table.NotAvailable
	case s.Table.Completeness == table.Partial:
		return table.FormatNumber(total.sum) + " (partial)"
	case s.Table.Completeness == table.Unknown:
		return table.FormatNumber(total.sum) + " (of these rows)"
	}
	return table.FormatNumber(total.sum)
}

func span(c *table.Column) string {
	least, most := -1, -1
	for row := range c.Len() {
		switch {
		case c.IsBlank(row):
		case least < 0:
			least, most = row, row
		case c.Compare(row, least) < 0:
			least = row
		case c.Compare(row, most) > 0:
			most = row
		}
	}
	return c.Text(least) + " to " + c.Text(most)
}

// variety lists a column's values if they are few, and otherwise counts them.
func variety(c *table.Column) string {
	const few, width = 3, 16
	var first []string
	var counts [few]int
	for row := range c.Len() {
		text := c.Text(row)
		switch at := slices.Index(first, text); {
		case text == "":
		case at >= 0:
			counts[at]++
		case len(first) == few:
			return comma(distinct(c)) + " distinct"
		default:
			counts[len(first)], first = 1, append(first, text)
		}
	}
	for i, text := range first {
		show := table.Cell
		if c.Kind == table.Text {
			show = table.Quote
		}
		first[i] = fmt.Sprintf("%s ×%s", show(text, width), comma(counts[i]))
	}
	return strings.Join(first, ", ")
}

// distinct counts the values that are not blank. Its table of row numbers takes a quarter of a map's time.
func distinct(c *table.Column) (count int) {
	seed := maphash.MakeSeed()
	// A slot has half of a value's hash above its row, counted from 1.
	slots := make([]uint64, 1<<bits.Len(uint(c.Len()+c.Len()/4)))
	mask := uint64(len(slots) - 1)
	for row := range c.Len() {
		text := c.Text(row)
		if text == "" {
			continue
		}
		hash := maphash.String(seed, text)
		for at := hash & mask; ; at = (at + 1) & mask {
			slot := slots[at]
			if slot == 0 {
				slots[at] = hash>>32<<32 | uint64(row+1)
				count++
				break
			}
			if slot>>32 == hash>>32 && c.Text(int(uint32(slot))-1) == text {
				break
			}
		}
	}
	return count
}
