package sheet

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// readDate is [table.ReadDate] for a day that the calendar has.
func readDate(text string) (table.WrittenDate, bool) {
	// Some banks write an apostrophe first, so that a spreadsheet leaves the date alone.
	// A short one may be a code.
	if len(text) > len("'30-11-22") {
		text = strings.TrimPrefix(text, "'")
	}
	written, ok := table.ReadDate(text)
	if !ok && mayBeDate(text) {
		written, ok = table.ReadDate(plainDate(text))
	}
	if ok && !written.IsAmbiguous() {
		_, ok = written.Spell("")
	}
	return written, ok
}

func isDate(text string) bool {
	_, ok := readDate(text)
	return ok
}

func isDay(c cell) bool {
	_, isCompact := compactDate(c.text)
	return isCompact || isDate(c.text)
}

// compactDate reads 20260131, in the years in which that is hardly another number.
func compactDate(text string) (string, bool) {
	if len(text) != len("20060102") || text < "1990" || text > "2070" {
		return "", false
	}
	return numberAsDate(text)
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

func isSortCodeName(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "sort") && strings.Contains(name, "code")
}

// noteWord keeps a value that is no date, in case it is a word such as "Pending".
func (c *column) noteWord(text string, number int) {
	const mostWords, longest = 3, 30
	if c.hasOther {
		return
	}
	c.words, c.wordRows = table.AppendNew(c.words, text), append(c.wordRows, number)
	c.hasOther = len(c.words) > mostWords || len(text) > longest || strings.ContainsFunc(text, isDigit)
}

// isDates allows a few words among the dates, for rows that have none yet.
func (c column) isDates() bool {
	switch {
	case c.dates == 0 || c.hasOther:
		return false
	case c.amounts > 0 && !isDateName(c.name) && guess.IsMoney(c.name) && !guess.IsDate(c.name):
		return false
	}
	return c.notDate == nil || !guess.IsFreeText(c.name) && (2*c.dates >= c.values || guess.IsDate(c.name) || isDateName(c.name))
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
			date, _ = numberAsDate(text) // or else it is a word, and blank
		case !fits && order == "":
			return nil, fmt.Errorf("%s may be day-first or month-first, and no other date settles it; say which with --dates day-first or --dates month-first", c.cite(r))
		case !fits:
			return nil, fmt.Errorf("%s is not a %s date, as other dates or --dates say they are; correct it, or the flag", c.cite(r), order)
		}
		cells.Add(date)
	}
	dates := cells.Infer(c.name, table.Hint{Kind: table.Date})
	if c.words != nil {
		dates.Meaning.Doubt = fmt.Sprintf("blank in row %s of the file, which has %s for a date; a total counts such a row, and a condition on the date does not",
			listRows(c.wordRows), table.List(c.words, len(c.words)))
	}
	return dates, nil
}
