package oracle

import (
	"strings"
	"time"

	"github.com/quagmt/udecimal"
)

const secondsADay = 24 * 60 * 60

func dateFunctions() []Function {
	return []Function{
		{Name: "to_date", Least: 1, Most: 2, Result: Date, Eval: toDate},
		{Name: "to_timestamp", Least: 1, Most: 2, Result: Date, Eval: toDate},
		{Name: "add_months", Least: 2, Most: 2, Result: Date, Eval: addMonths},
		{Name: "last_day", Least: 1, Most: 1, Result: Date, Eval: func(a *Args) any { return lastDay(a.Date(0)) }},
		{Name: "months_between", Least: 2, Most: 2, Result: Number, Eval: monthsBetween},
		{Name: "op_extract", Least: 2, Most: 2, Result: Number, Eval: extract},
	}
}

func toDate(a *Args) any {
	if !a.Has(1) {
		return a.Date(0)
	}
	return parseDate(a)
}

func addDays(a *Args, date time.Time, days udecimal.Decimal) any {
	seconds, err := days.Mul64(secondsADay).RoundHAZ(0).Int64()
	if err != nil {
		return a.Fail("%s is too many days", days)
	}
	return a.inCalendar(time.Unix(date.Unix()+seconds, 0).UTC())
}

func (a *Args) inCalendar(date time.Time) any {
	if date.Year() < 1 || date.Year() > 9999 {
		return a.Fail("the year must be between 1 and 9999")
	}
	return date
}

func firstDay(date time.Time) time.Time { return date.AddDate(0, 0, 1-date.Day()) }

func lastDay(date time.Time) time.Time { return firstDay(date).AddDate(0, 1, -1) }

func isLastDay(date time.Time) bool { return date.Equal(lastDay(date)) }

// addMonths keeps a month's last day on a month's last day.
func addMonths(a *Args) any {
	date := a.Date(0)
	end := lastDay(firstDay(date).AddDate(0, a.Int(1), 0))
	if !isLastDay(date) && date.Day() < end.Day() {
		end = end.AddDate(0, 0, date.Day()-end.Day())
	}
	return a.inCalendar(end)
}

// monthsBetween counts what is left over in months of 31 days.
func monthsBetween(a *Args) any {
	later, earlier := a.Date(0), a.Date(1)
	months := (later.Year()-earlier.Year())*12 + int(later.Month()-earlier.Month())
	if later.Day() == earlier.Day() || isLastDay(later) && isLastDay(earlier) {
		return months
	}
	intoMonth := func(date time.Time) float64 { return date.Sub(midnight(firstDay(date))).Seconds() }
	return float64(months) + (intoMonth(later)-intoMonth(earlier))/(31*secondsADay)
}

func midnight(date time.Time) time.Time { return date.Truncate(secondsADay * time.Second) }

func truncateDate(a *Args) any {
	day := midnight(a.Date(0))
	switch strings.ToUpper(a.textOr(1, "DD")) {
	case "DD", "DDD", "J":
		return day
	case "D", "DY", "DAY":
		return day.AddDate(0, 0, -int(day.Weekday()))
	case "IW":
		return day.AddDate(0, 0, -(int(day.Weekday())+6)%7)
	case "MM", "MON", "MONTH":
		return firstDay(day)
	case "Q":
		return firstDay(day).AddDate(0, -(int(day.Month())-1)%3, 0)
	case "Y", "YY", "YYYY", "YEAR":
		return day.AddDate(0, 0, 1-day.YearDay())
	}
	return a.Fail("the date unit '%s' is not supported", a.Text(1))
}

func extract(a *Args) any {
	switch date := a.Date(1); strings.ToUpper(a.Text(0)) {
	case "YEAR":
		return date.Year()
	case "MONTH":
		return int(date.Month())
	case "DAY":
		return date.Day()
	case "HOUR":
		return date.Hour()
	case "MINUTE":
		return date.Minute()
	case "SECOND":
		return date.Second()
	}
	return a.Fail("EXTRACT of %s is not supported", a.Text(0))
}
