package sheet

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"nsx/internal/table"
)

// readDate returns a date under each order in which it is one, or "".
func readDate(text string) (dayFirst, monthFirst string) {
	text = withCentury(text)
	dayFirst, dayFits := table.SpellDate(text, table.DayFirst)
	monthFirst, monthFits := table.SpellDate(text, table.MonthFirst)
	if !dayFits {
		dayFirst = ""
	}
	if !monthFits {
		monthFirst = ""
	}
	return dayFirst, monthFirst
}

func isDate(text string) bool {
	dayFirst, monthFirst := readDate(text)
	return dayFirst != "" || monthFirst != ""
}

// withCentury writes 31/01/26 as 31/01/2026, and 1970 to 1999 likewise.
func withCentury(text string) string {
	date, clock := text, ""
	if colon := strings.IndexByte(text, ':'); colon > 0 {
		if space := strings.LastIndexByte(text[:colon], ' '); space > 0 {
			date, clock = text[:space], text[space:]
		}
	}
	// Shorter ones, such as 1.2.10, are more often numbering than dates.
	shortest := len("1/2/26")
	if strings.Contains(date, ".") {
		shortest = len("01.02.26")
	}
	at := strings.LastIndexAny(date, "/-. ")
	if len(date) < shortest || len(date)-at != 3 || strings.IndexAny(date, "/-. ") == len("2026") {
		return text
	}
	century := "20"
	if date[at+1:] >= "70" {
		century = "19"
	}
	return date[:at+1] + century + date[at+1:] + clock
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
		dayFirst, monthFirst := readDate(text)
		date := dayFirst
		if order == table.MonthFirst {
			date = monthFirst
		}
		switch {
		case text == "" || isPlaceholder(text):
		case dayFirst == "" && monthFirst == "":
			date, _ = numberAsDate(text) // the survey found it to be one
		case order == "" && dayFirst != monthFirst:
			return nil, fmt.Errorf("%s may be day-first or month-first, and no other date settles it; say which with --dates day-first or --dates month-first", c.cite(r))
		case date == "":
			return nil, fmt.Errorf("%s is not a %s date, as other dates or --dates say they are; correct it, or the flag", c.cite(r), order)
		}
		cells.Add(date)
	}
	return cells.Infer(c.name, table.Hint{Kind: table.Date}), nil
}
