package table

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// DateSurvey is what the cells of a column of dates show together.
type DateSurvey struct {
	// Order is the one that the first telling cell proves.
	Order DateOrder
	// Ambiguous is a cell that reads in two ways, or "".
	Ambiguous string
	// ShortYears is set if a year has two digits.
	ShortYears bool

	hasClock, likeCodes bool
}

// rememberedDates is how many of a column's values are read only once. Most columns repeat a few hundred days.
const rememberedDates = 2048

// SurveyDates looks at a text column, and reports whether all its values are written as dates.
func (c *Column) SurveyDates() (survey DateSurvey, ok bool) {
	seen := map[string]bool{}
	for row := range c.Len() {
		text := strings.TrimSpace(c.cells.at(row))
		if text == "" || seen[text] {
			continue
		}
		if len(seen) < rememberedDates {
			seen[text] = true
		}
		written, ok := ReadDate(text)
		if !ok {
			return DateSurvey{}, false
		}
		if survey.Ambiguous == "" && written.IsAmbiguous() {
			survey.Ambiguous = text
		}
		survey.Order = cmp.Or(survey.Order, written.Proves())
		survey.ShortYears = survey.ShortYears || written.shortYear
		survey.hasClock = survey.hasClock || written.clock != ""
		survey.likeCodes = survey.likeCodes || written.likeCode
	}
	return survey, true
}

// ProvenOrder returns the order that a text column's dates prove. It reads no further than it must.
func (c *Column) ProvenOrder() DateOrder {
	for row := range c.Len() {
		text := strings.TrimSpace(c.cells.at(row))
		if written, ok := ReadDate(text); text != "" && (!ok || !written.eitherOrder || written.Proves() != "") {
			return written.Proves()
		}
	}
	return ""
}

func (c *Column) asDates(hint Hint) (*Column, bool) {
	survey, ok := c.SurveyDates()
	if !ok || survey.likeCodes && !hint.Kind.IsDate() {
		return nil, false
	}
	kind, order := Date, cmp.Or(survey.Order, hint.Dates)
	if survey.hasClock {
		kind = DateTime
	}
	var last WrittenDate
	spellings := map[string]string{}
	dates, ok := c.as(kind, func(text string) (string, bool) {
		if spelled, isKnown := spellings[text]; isKnown {
			return spelled, true
		}
		last, _ = ReadDate(text) // the survey read every cell
		if survey.hasClock {
			last.clock = cmp.Or(last.clock, "00:00:00")
		}
		spelled, ok := last.Spell(order)
		if ok && len(spellings) < rememberedDates {
			spellings[text] = spelled
		}
		return spelled, ok
	})
	if ok {
		return dates, true
	}
	text := *c
	if _, isDate := last.Spell(""); isDate {
		text.Meaning.Doubt = "kept as text, because some dates are day-first and others month-first"
	} else if last.IsAmbiguous() {
		text.Meaning.Doubt = fmt.Sprintf("kept as text, because %s may be day-first or month-first and no other date settles it", Quote(survey.Ambiguous, nameWidth))
	}
	return &text, true
}

// IsDate reports whether the kind is [Date] or [DateTime].
func (k Kind) IsDate() bool { return k == Date || k == DateTime }

// WrongKind is the error for a column that does not hold what is wanted, such as "dates".
func (c *Column) WrongKind(wanted string) error {
	if c.Meaning.Doubt != "" {
		return fmt.Errorf("column %s does not hold %s: %s", Quote(c.Name, nameWidth), wanted, c.Meaning.Doubt)
	}
	return fmt.Errorf("column %s holds %s values, not %s", Quote(c.Name, nameWidth), c.Kind, wanted)
}

// ReadPeriod reads a year, a quarter or a month: 2026, 2026-Q1, 2026-03 or Mar 2026.
// It returns the first day, and "year", "quarter" or "month".
func ReadPeriod(text string) (first time.Time, period string, ok bool) {
	if year, err := time.Parse("2006", text); err == nil {
		return year, "year", true
	}
	if quarter, err := time.Parse("2006-Q1", strings.ToUpper(text)); err == nil && quarter.Month() <= 4 {
		return quarter.AddDate(0, 2*(int(quarter.Month())-1), 0), "quarter", true
	}
	for _, layout := range []string{"2006-1", "Jan 2006", "January 2006"} {
		if month, err := time.Parse(layout, text); err == nil {
			return month, "month", true
		}
	}
	return time.Time{}, "", false
}
