package table

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// DateOrder says how to read 3/4/2026. The zero value means that nobody knows.
type DateOrder string

// The orders of a date whose year comes last.
const (
	DayFirst   DateOrder = "day-first"
	MonthFirst DateOrder = "month-first"
)

// SpellDate returns a date or date-time in a cell's spelling. Without an order
// it accepts only one that reads one way.
func SpellDate(text string, order DateOrder) (string, bool) {
	written, ok := parseDate(text)
	if !ok {
		return "", false
	}
	if settled := written.settles(); order == "" && settled != "" {
		order = settled
	}
	return written.spell(order, written.clock != "")
}

// DateOrder returns the order that a text column's dates prove, if they prove one.
func (c *Column) DateOrder() DateOrder {
	order, _, _ := c.surveyDates()
	return order
}

// surveyDates reports the order that the cells prove, whether any has a time, and whether all are dates.
func (c *Column) surveyDates() (order DateOrder, hasClock, ok bool) {
	for row := range c.Len() {
		text := strings.TrimSpace(c.cells.at(row))
		if text == "" {
			continue
		}
		written, ok := parseDate(text)
		if !ok {
			return "", false, false
		}
		if order == "" {
			order = written.settles()
		}
		hasClock = hasClock || written.clock != ""
	}
	return order, hasClock, true
}

func (c *Column) asDates(hinted DateOrder) (*Column, bool) {
	order, hasClock, ok := c.surveyDates()
	if !ok {
		return nil, false
	}
	kind := Date
	if hasClock {
		kind = DateTime
	}
	if order == "" {
		order = hinted
	}
	var failed string
	dates, ok := c.as(kind, func(text string) (string, bool) {
		written, _ := parseDate(text) // the survey read every cell
		failed = text
		return written.spell(order, hasClock)
	})
	if ok {
		return dates, true
	}
	text := *c
	_, asDay := SpellDate(failed, DayFirst)
	_, asMonth := SpellDate(failed, MonthFirst)
	switch {
	case asDay && asMonth:
		text.Meaning.Doubt = fmt.Sprintf("kept as text, because %s may be day-first or month-first and no other date settles it", Quote(failed, nameWidth))
	case asDay || asMonth:
		text.Meaning.Doubt = "kept as text, because some dates are day-first and others month-first"
	}
	return &text, true
}

// writtenDate is a date as it was written. If open is set, month and day may be the other way round.
type writtenDate struct {
	year, month, day int
	open             bool
	clock            string
}

func (d writtenDate) settles() DateOrder {
	switch {
	case d.open && d.month > 12:
		return DayFirst
	case d.open && d.day > 12:
		return MonthFirst
	}
	return ""
}

func (d writtenDate) spell(order DateOrder, withClock bool) (string, bool) {
	if d.open && order == "" && d.day != d.month {
		return "", false
	}
	if d.open && order == DayFirst {
		d.month, d.day = d.day, d.month
	}
	date := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	if _, month, day := date.Date(); int(month) != d.month || day != d.day {
		return "", false
	}
	switch text := date.Format(time.DateOnly); {
	case !withClock:
		return text, true
	case d.clock == "":
		return text + " 00:00:00", true
	default:
		return text + " " + d.clock, true
	}
}

// parseDate reads 2026-3-4, 2026/3/4, 3/4/2026, 4.3.2026, 4-Mar-2026,
// 4 March, 2026 and March 4, 2026, each with an optional time.
func parseDate(text string) (d writtenDate, ok bool) {
	var parts [3]string
	dotted, rest := false, text
	for i := range parts {
		if parts[i], rest = cutWord(rest); parts[i] == "" {
			return d, false
		}
		if i < 2 {
			dotted = strings.HasPrefix(rest, ".")
			rest = trimSeparators(rest)
		}
	}
	if d.clock, ok = spellClock(rest); !ok {
		return d, false
	}
	year, month, day := parts[2], parts[0], parts[1]
	switch {
	case len(parts[0]) == 4 && isDigits(parts[0]):
		year, month, day = parts[0], parts[1], parts[2]
	case dotted, !isDigits(parts[1]):
		month, day = parts[1], parts[0]
	default:
		d.open = isDigits(month)
	}
	d.year, _ = strconv.Atoi(year) // a word leaves 0, which is refused below
	d.day, _ = strconv.Atoi(day)
	d.month = monthNumber(month)
	return d, len(year) == 4 && len(day) <= 2 && d.year > 0 && d.month > 0 && d.day > 0
}

func trimSeparators(text string) string {
	for len(text) > 0 && strings.IndexByte("-/., ", text[0]) >= 0 {
		text = text[1:]
	}
	return text
}

// cutWord takes a run of digits or a run of letters.
func cutWord(text string) (word, rest string) {
	end := 0
	for end < len(text) && text[end] >= '0' && text[end] <= '9' {
		end++
	}
	if end == 0 {
		for end < len(text) && text[end]|0x20 >= 'a' && text[end]|0x20 <= 'z' {
			end++
		}
	}
	return text[:end], text[end:]
}

func monthNumber(text string) int {
	if len(text) <= 2 {
		number, _ := strconv.Atoi(text) // two letters are no month
		return number
	}
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); len(text) <= len(name) && strings.EqualFold(text, name[:len(text)]) {
			return int(month)
		}
	}
	return 0
}

// spellClock reads what follows a date: nothing, " 1:11 pm" or "T13:11:00.5Z".
func spellClock(text string) (string, bool) {
	if text == "" {
		return "", true
	}
	if text[0] != ' ' && text[0] != 'T' {
		return "", false
	}
	text = strings.ToUpper(strings.ReplaceAll(text[1:], " ", ""))
	layout, spelling := "15:04", "15:04:05.999999999"
	if strings.HasSuffix(text, "M") {
		layout = "3:04"
	}
	zone := strings.IndexAny(text, "Z+-")
	if zone < 0 {
		zone = len(text)
	}
	if strings.Count(text[:zone], ":") > 1 {
		layout += ":05"
	}
	if strings.HasSuffix(text, "M") {
		layout += "PM"
	} else if zone < len(text) {
		layout, spelling = layout+"Z07:00", spelling+"Z07:00"
	}
	clock, err := time.Parse(layout, text)
	return clock.Format(spelling), err == nil
}
