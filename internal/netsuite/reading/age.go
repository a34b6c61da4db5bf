package reading

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

const (
	dueDate      = "due date"
	documentDate = "transaction date"
)

// sayAge says between which two dates the query counts days.
func (s *subject) sayAge() {
	for _, b := range s.Blocks() {
		for _, x := range b.Exprs {
			difference, ok := x.(*suiteql.Arith)
			if !ok || difference.Ops[0] != "-" || !s.a.Spend(1) {
				continue
			}
			to, isToColumn := s.dateWords(difference.Terms[0])
			from, isFromColumn := s.dateWords(difference.Terms[1])
			switch {
			case from == "" || to == "" || !isToColumn && !isFromColumn:
				continue
			case !isFromColumn:
				s.say(caveat, "days from "+from+" until the "+to+", so past ones are negative")
			case from == documentDate && to != dueDate:
				s.say(caveat, "days from the transaction date, not the due date, to "+choose(isToColumn, "the ", "")+to)
			default:
				s.say(scope, "days from the "+from+" to "+choose(isToColumn, "the ", "")+to)
			}
			return
		}
	}
	isBucketed := s.Rows.Span(s.Origin).ByDate && !s.Rows.Span(s.Unconditional()).ByDate || s.isGroupedBy("trandate", "transactiondate")
	if s.IsSnapshot() && isBucketed && !s.Ops.Has(lineage.Counted) && !s.isGroupedBy("duedate") {
		s.say(caveat, "aged by transaction date, not due date")
	}
}

// dateWords names a date, or gives "" for anything else.
func (s *subject) dateWords(x suiteql.Expr) (words string, isColumn bool) {
	if day := s.a.DayOf(x); !day.IsZero() {
		return day.Format(dayLayout), false
	}
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Pseudo:
		return choose(x.Name == "rownum" || x.Name == "level", "", "today"), false
	case *suiteql.Call:
		if len(x.Args) > 0 && (model.Names{"trunc", "nvl", "coalesce", "max", "min"}).Has(x.Name) {
			return s.dateWords(x.Args[0])
		}
	case *suiteql.Column:
		return dateColumnWords(s.a.Base(x).Name), true
	}
	return "", false
}

func dateColumnWords(column string) string {
	switch column {
	case "duedate":
		return dueDate
	case "trandate", "transactiondate":
		return documentDate
	case "closedate":
		return "date closed"
	case "createddate", "datecreated":
		return "date entered"
	case "lastmodifieddate":
		return "date last changed"
	}
	return choose(model.IsDate(column), name(column), "")
}
