package lineage

import (
	"strings"
	"time"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// DayOf returns the day that a fixed expression stands for, or the zero time.
func (a *Analysis) DayOf(x suiteql.Expr) time.Time {
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Literal, *suiteql.Subquery:
		text, _ := a.constantText(x)
		day, _ := time.Parse(time.DateOnly, text) // anything else is no day
		return day
	case *suiteql.Arith:
		days, fixed := suiteql.NumberOf(x.Terms[1])
		if day := a.DayOf(x.Terms[0]); fixed && len(x.Terms) == 2 && !day.IsZero() && (x.Ops[0] == "+" || x.Ops[0] == "-") {
			if x.Ops[0] == "-" {
				days = -days
			}
			return day.AddDate(0, 0, int(days))
		}
	case *suiteql.Call:
		return a.dayOfCall(x)
	}
	return time.Time{}
}

func (a *Analysis) dayOfCall(c *suiteql.Call) time.Time {
	switch {
	case c.Name == "to_date" && len(c.Args) == 2:
		return parseDay(stringOf(c.Args[0]), stringOf(c.Args[1]))
	case c.Name == "last_day" && len(c.Args) == 1:
		if day := a.DayOf(c.Args[0]); !day.IsZero() {
			return time.Date(day.Year(), day.Month()+1, 0, 0, 0, 0, 0, time.UTC)
		}
	}
	return time.Time{}
}

func stringOf(x suiteql.Expr) string {
	if literal, ok := suiteql.Unparen(x).(*suiteql.Literal); ok {
		return literal.Value
	}
	return ""
}

// parseDay reads text in one of Oracle's formats, without its time of day.
func parseDay(text, format string) time.Time {
	layout := strings.ToUpper(format)
	if layout == "YYYY-MM-DD" { // as in nearly every query, so it must be quick
		layout = time.DateOnly
	}
	for _, part := range [...][2]string{{"YYYY", "2006"}, {"HH24", "15"}, {"MI", "04"}, {"SS", "05"}, {"MONTH", "January"}, {"MON", "Jan"}, {"MM", "01"}, {"DD", "02"}} {
		if layout != time.DateOnly {
			layout = strings.Replace(layout, part[0], part[1], 1)
		}
	}
	day, _ := time.Parse(layout, text) // what cannot be read is no day
	return day.Truncate(24 * time.Hour)
}

// DateText says how a value writes a date or a period as text, or as a number.
type DateText struct {
	// Field is the date, or the period's name or reference. Its Name is "" for any other value.
	suiteql.Field
	// Format is Oracle's, in upper case. A period's name counts as MON YYYY.
	Format string
}

// Sorts reports whether the order of the texts is that of time.
func (d DateText) Sorts() bool {
	digits := strings.Map(func(r rune) rune {
		if r < 'A' || r > 'Z' {
			return -1
		}
		return r
	}, d.Format)
	digits = strings.TrimPrefix(strings.Replace(digits, "YYYY", "YY", 1), "FM")
	for _, order := range [...]string{"YYMMDDHHMISS", "YYQQ", "YYWW", "IYYYIW", "MMDD", "DD", "Q", "HHMISS"} {
		if strings.HasPrefix(order, digits) {
			return true
		}
	}
	return false
}

// CanGive reports whether some date is written as this text. It knows only formats made of numbers.
func (d DateText) CanGive(text string) bool {
	if !strings.Contains(d.Format, "YYYY") {
		return true
	}
	isNumeric := strings.Trim(strings.NewReplacer("YYYY", "", "MM", "", "DD", "").Replace(d.Format), "-/. ") == ""
	return !isNumeric || !parseDay(text, d.Format).IsZero()
}

// LacksYear reports whether it tells a month or a quarter, but not of which year.
func (d DateText) LacksYear() bool {
	return !strings.Contains(d.Format, "YY") && !strings.Contains(d.Format, "RR") &&
		(strings.Contains(d.Format, "MM") || strings.Contains(d.Format, "MON") || d.Format == "Q")
}

// DateTextOf follows x through subqueries to the call that writes a date, if there is one.
func (a *Analysis) DateTextOf(x suiteql.Expr) DateText {
	const periodName = "MON YYYY"
	switch x := a.Defined(x).(type) {
	case *suiteql.Column:
		if f := a.Base(x); f.Name == "periodname" {
			return DateText{f, periodName}
		}
	case *suiteql.Extract:
		if f := a.Base(x.X); model.IsDate(f.Name) && strings.EqualFold(x.Field, "year") {
			return DateText{f, "YYYY"}
		} else if model.IsDate(f.Name) && strings.EqualFold(x.Field, "month") {
			return DateText{f, "MM"}
		}
	case *suiteql.Call:
		if x.Name == "to_char" && len(x.Args) == 2 && model.IsDate(a.Base(x.Args[0]).Name) {
			return DateText{a.Base(x.Args[0]), strings.ToUpper(stringOf(x.Args[1]))}
		}
		if x.Name != "builtin.df" || len(x.Args) != 1 {
			break
		}
		if f := a.Base(x.Args[0]); model.Find(f.Table()).Reference(f.Name).To == model.Periods && f.Name != "year" {
			return DateText{f, periodName}
		}
	}
	return DateText{}
}

// Defined returns the expression that a subquery's column stands for, or else x, without brackets.
func (a *Analysis) Defined(x suiteql.Expr) suiteql.Expr {
	x = suiteql.Unparen(x)
	for range suiteql.MaxNesting {
		c, ok := x.(*suiteql.Column)
		if !ok || !a.Spend(1) {
			break
		}
		f := a.Field(c)
		if f.Relation == nil || f.Relation.Sub == nil {
			break
		}
		cell, _ := a.Cell(f.Relation.Sub, f.Relation.Sub.Branches[0], f.Name)
		if cell == nil {
			break
		}
		x = suiteql.Unparen(cell)
	}
	return x
}
