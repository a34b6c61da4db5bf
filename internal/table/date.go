package table

import (
	"cmp"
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
	written, ok := ReadDate(text)
	if !ok {
		return "", false
	}
	return written.Spell(order)
}

// WrittenDate is a date as it was written, before the order of its day and month is settled.
type WrittenDate struct {
	year, month, day int
	// eitherOrder is set if month and day may be the other way round.
	eitherOrder bool
	shortYear   bool
	// likeCode is set for 10-11-12 and 10.11.12, which are as often codes as dates.
	likeCode bool
	clock    string
}

// Proves returns the one order in which 13/4/2026 is a date, or "" if the spelling proves none.
func (d WrittenDate) Proves() DateOrder {
	switch {
	case d.eitherOrder && d.month > 12:
		return DayFirst
	case d.eitherOrder && d.day > 12:
		return MonthFirst
	}
	return ""
}

// IsAmbiguous reports whether it is one day if read day-first, and another if read month-first.
func (d WrittenDate) IsAmbiguous() bool { return d.eitherOrder && d.day != d.month && d.Proves() == "" }

// Spell is [SpellDate] for a date that has been read.
func (d WrittenDate) Spell(order DateOrder) (string, bool) {
	if order == "" && d.IsAmbiguous() {
		return "", false
	}
	if d.eitherOrder && cmp.Or(order, d.Proves()) == DayFirst {
		d.month, d.day = d.day, d.month
	}
	date := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	if _, month, day := date.Date(); int(month) != d.month || day != d.day {
		return "", false
	}
	if d.clock == "" {
		return date.Format(time.DateOnly), true
	}
	return date.Format(time.DateOnly) + " " + d.clock, true
}

// ReadDate reads 2026-3-4, 2026/3/4, 3/4/2026, 4.3.2026, 4-Mar-2026, 4 March, 2026
// and March 4, 2026, each with an optional weekday and time. A year that comes
// last may have two digits, and is then from 1970 to 2069.
func ReadDate(text string) (d WrittenDate, ok bool) {
	first, rest := cutWord(withoutWeekday(text))
	second, rest := cutWord(trimSeparators(rest))
	dotted, slashed := strings.HasPrefix(rest, "."), strings.HasPrefix(rest, "/")
	third, rest := cutWord(trimSeparators(rest))
	if first == "" || second == "" || third == "" {
		return d, false
	}
	if d.clock, ok = spellClock(rest); !ok {
		return d, false
	}
	year, month, day := third, first, second
	switch {
	case len(first) == len("2026") && isDigits(first):
		year, month, day = first, second, third
	case dotted, !isDigits(second):
		month, day = second, first
	default:
		d.eitherOrder = isDigits(month)
	}
	d.year, _ = strconv.Atoi(year) // a word leaves 0, which is refused below
	d.day, _ = strconv.Atoi(day)
	d.month = monthNumber(month)

	// 1.2.10 is more often numbering than a date.
	isNumbering := dotted && len(day)+len(month) < len("0102")
	if len(year) == 2 && isDigits(year) && !isNumbering {
		d.year = 1970 + (d.year+30)%100
		d.shortYear = true
		d.likeCode = !slashed && isDigits(month)
	}
	return d, (len(year) == len("2026") || d.shortYear) && len(day) <= 2 && d.year > 0 && d.month > 0 && d.day > 0
}

func withoutWeekday(text string) string {
	word, rest := cutWord(text)
	for day := time.Sunday; day <= time.Saturday && !isDigits(word); day++ {
		if abbreviates(word, day.String()) {
			return trimSeparators(rest)
		}
	}
	return text
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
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
		if abbreviates(text, month.String()) {
			return int(month)
		}
	}
	return 0
}

// spellClock reads what follows a date: nothing, " 1:11 pm" or "T13:11:00.5Z".
// Midnight GMT is how a report writes a day that has no time.
func spellClock(text string) (string, bool) {
	if text == "" || text == " 00:00:00 GMT" {
		return "", true
	}
	if text[0] != ' ' && text[0] != 'T' {
		return "", false
	}
	text = strings.ToUpper(strings.ReplaceAll(text[1:], " ", ""))
	if clock, found := strings.CutSuffix(text, "GMT"); found {
		text = clock + "Z"
	}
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
