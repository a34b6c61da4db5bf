package answers

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// place is where a reader finds a figure in the text of an answer.
type place struct {
	column string
	// rows is how the rows begin whose figures are added. Without it, the first row is read.
	rows string
	// isTotal is set for the line of totals, in which the figure follows the column's name.
	isTotal bool
}

func only(column string) place         { return place{column: column} }
func inRows(rows, column string) place { return place{column: column, rows: rows} }
func inTotal(column string) place      { return place{column: column, isTotal: true} }

func (p place) read(answer string) (total figure, err error) {
	if p.isTotal {
		found := regexp.MustCompile(`(?m)^\[nsx\] Total.*?\b` + p.column + ` (-?[\d,]+\.\d+)`).FindStringSubmatch(answer)
		if found == nil {
			return total, fmt.Errorf("there is no total of %s", p.column)
		}
		return figureOf(strings.ReplaceAll(found[1], ",", ""))
	}
	lines := slices.DeleteFunc(strings.Split(answer, "\n"), func(line string) bool { return line == "" || strings.HasPrefix(line, "[nsx]") })
	if len(lines) < 2 {
		return total, errors.New("there is no table")
	}
	// A figure ends under the end of its column's name.
	start := strings.Index(" "+strings.ToLower(lines[0])+" ", " "+p.column+" ")
	end, rows := start+len(p.column), lines[1:2]
	if p.rows != "" {
		rows = slices.DeleteFunc(lines[1:], func(row string) bool { return !strings.HasPrefix(strings.TrimSpace(row), p.rows) })
	}
	if start < 0 || len(rows) == 0 {
		return total, fmt.Errorf("there is no %s in a row %q", p.column, p.rows)
	}
	for _, row := range rows {
		before := string([]rune(row + strings.Repeat(" ", end))[:end])
		value, err := figureOf(before[strings.LastIndex(before, " ")+1:])
		if err != nil {
			return total, err
		}
		total = total.Add(value)
	}
	return total, nil
}

// statedRounding is how far an answer says that its translated figures may be off.
func statedRounding(answer string) (figure, error) {
	if found := regexp.MustCompile(`within rounding of (\d+\.\d+)`).FindStringSubmatch(answer); found != nil {
		return figureOf(found[1])
	}
	return count(0), nil
}

func TestAFigureIsReadFromItsOwnPlace(t *testing.T) {
	const answer = "[nsx] scope\nmonth  actual  budget\nOct      1.00   20.00\nNov              3.00\nNov      5.00  400.00\n[nsx] Total: actual 6.00 GBP, budget 1,423.00.\n"
	for at, want := range map[place]cents{
		only("budget"): 20_00, inRows("Nov", "actual"): 5_00, inRows("Nov", "budget"): 403_00, inTotal("budget"): 1423_00,
	} {
		if got, err := at.read(answer); err != nil || !got.Equal(money(want)) {
			t.Errorf("%+v gives %s, %v; want %s", at, got, err, money(want))
		}
	}
	for _, at := range []place{only("variance"), inRows("Dec", "actual"), inTotal("variance")} {
		if got, err := at.read(answer); err == nil {
			t.Errorf("%+v gives %s, and is not in the answer", at, got)
		}
	}
}
