package table

import (
	"fmt"
	"strings"
	"time"
)

// IsDateText reports whether text is written as a date, a month or a quarter. A bare year is a number.
func IsDateText(text string) bool {
	if written, ok := ReadDate(text); ok {
		_, isDay := written.Spell("")
		return isDay || written.IsAmbiguous()
	}
	_, period, ok := ReadPeriod(text)
	return ok && period != "year"
}

// SpellISO reads only what sorts as text: 2026-03-04 with any time, 2026-03 and
// 2026-Q1. A month or a quarter gives its first day.
func SpellISO(text string) (string, bool) {
	if len(text) < len("2026-03") || text[len("2026")] != '-' {
		return "", false
	}
	if first, _, ok := ReadPeriod(text); ok {
		return first.Format(time.DateOnly), len(text) == len("2026-03")
	}
	spelled, ok := SpellDate(text, "")
	return spelled, ok && strings.HasPrefix(text, spelled[:len(time.DateOnly)])
}

// ISODates returns a text column as dates, if [SpellISO] reads all its values.
func (c *Column) ISODates() (*Column, bool) {
	spelled, ok := c.as(Text, SpellISO)
	if !ok {
		return nil, false
	}
	return spelled.Infer(Hint{Kind: Date}), true
}

// CheckDateCondition refuses to compare a column of text or ids with dates, since
// as text 9/30/2026 comes after 10/1/2026. ISO dates and months pass. So does a
// search for a value as the column shows it, such as the period Mar 2026.
func (c *Column) CheckDateCondition(byOrder bool, values ...string) error {
	if c.Kind != Text && c.Kind != ID {
		return nil
	}
	dates, seeksISO := map[string]bool{}, false
	for _, value := range values {
		_, isISO := SpellISO(value)
		_, isDay := ReadDate(value)
		if IsDateText(value) && (byOrder || isISO || isDay) {
			dates[strings.ToLower(value)] = true
			seeksISO = seeksISO || isISO
		}
	}
	if len(dates) == 0 {
		return nil
	}
	if _, isISO := c.ISODates(); isISO {
		return nil
	}
	isShown := c.anyCell(func(text string) bool { return dates[strings.ToLower(text)] })
	if !byOrder && isShown && (!seeksISO || !c.HasOtherDates()) {
		return nil
	}
	return c.NotDates()
}

// HasOtherDates reports whether a cell is a date in a spelling that does not sort as text.
func (c *Column) HasOtherDates() bool {
	return c.anyCell(func(text string) bool {
		_, isISO := SpellISO(text)
		return !isISO && IsDateText(text)
	})
}

// NotDates is the error for a date condition on a column that holds none.
func (c *Column) NotDates() error {
	return fmt.Errorf("%w; get it as YYYY-MM-DD, or search it as text with `like`", c.WrongKind("dates"))
}

func (c *Column) anyCell(holds func(text string) bool) bool {
	for row := range c.Len() {
		if holds(c.cells.at(row)) {
			return true
		}
	}
	return false
}
