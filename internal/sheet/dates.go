package sheet

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"nsx/internal/table"
)

// readDate is [table.ReadDate] for a day that the calendar has.
func readDate(text string) (table.WrittenDate, bool) {
	written, ok := table.ReadDate(text)
	if ok && !written.IsAmbiguous() {
		_, ok = written.Spell("")
	}
	return written, ok
}

func isDate(text string) bool {
	_, ok := readDate(text)
	return ok
}

// numberAsDate reads 20260131, and a spreadsheet's day count from 1980 to 2079.
func numberAsDate(text string) (string, bool) {
	if day, err := time.Parse("20060102", text); err == nil {
		return day.Format(time.DateOnly), true
	}
	const first, last = 29221, 65745
	serial, err := strconv.ParseFloat(text, 64)
	if err != nil || !(serial >= first && serial <= last) {
		return "", false
	}
	moment, err := excelize.ExcelDateToTime(serial, false)
	return strings.TrimSuffix(moment.Round(time.Second).Format(time.DateTime), " 00:00:00"), err == nil
}

// isDateName is true of "Value Date", but not of "Year to date" or "Updated".
func isDateName(name string) bool {
	name = strings.ToLower(name)
	return name == "date" || strings.HasSuffix(name, "datum") ||
		(strings.HasSuffix(name, " date") || strings.HasSuffix(name, "_date")) && !strings.Contains(name, "to date") && !strings.Contains(name, "to_date")
}

func (c column) asDates(order table.DateOrder) (*table.Column, error) {
	var cells table.Builder
	for _, r := range c.rows {
		text := r.at(c.index).text
		written, isWritten := readDate(text)
		date, fits := written.Spell(order)
		switch {
		case text == "" || isPlaceholder(text):
			date = ""
		case !isWritten:
			date, _ = numberAsDate(text) // the survey found it to be one
		case !fits && order == "":
			return nil, fmt.Errorf("%s may be day-first or month-first, and no other date settles it; say which with --dates day-first or --dates month-first", c.cite(r))
		case !fits:
			return nil, fmt.Errorf("%s is not a %s date, as other dates or --dates say they are; correct it, or the flag", c.cite(r), order)
		}
		cells.Add(date)
	}
	return cells.Infer(c.name, table.Hint{Kind: table.Date}), nil
}
