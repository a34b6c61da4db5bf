package writes

import (
	"strings"

	"github.com/rivo/uniseg"
)

// align lays cells out as a table whose columns after the second and before the
// last are amounts. Bars keep it readable where the font is not of fixed width.
func align(cells [][]string) []string {
	const firstAmount, widest = 2, 60
	widths := make([]int, len(cells[0]))
	used := make([]bool, len(widths))
	for at, row := range cells {
		for column := range row {
			row[column] = strings.ReplaceAll(row[column], "|", `\|`)
			widths[column] = max(widths[column], min(uniseg.StringWidth(row[column]), widest))
			used[column] = used[column] || at > 0 && row[column] != ""
		}
	}
	rows := make([]string, len(cells))
	for at, row := range cells {
		for column, cell := range row {
			padding := strings.Repeat(" ", max(widths[column]-uniseg.StringWidth(cell), 0))
			switch isLast := column == len(row)-1; {
			case !used[column], isLast && cell == "":
			case isLast:
				rows[at] += " | " + cell
			case column >= firstAmount:
				rows[at] += " | " + padding + cell
			default:
				rows[at] += " | " + cell + padding
			}
		}
		rows[at] = strings.TrimRight(" "+rows[at], " ")
	}
	return rows
}
