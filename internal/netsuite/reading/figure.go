package reading

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// sayFold says what is counted or averaged, and what happened to the rows before.
func (s *subject) sayFold() {
	row := "row of " + s.Table()
	b := s.FoldedIn()
	if b != nil && s.Rows.Finest(b) != nil {
		switch finest := s.Rows.Finest(b); finest.Table {
		case model.Transactions:
			row = "document"
		case model.Lines, model.AccountingLines:
			row = "line"
		default:
			row = "row of " + name(finest.Table)
		}
	}
	switch {
	case s.groups != nil:
		var keys []string
		for _, key := range s.groups.GroupKeys() {
			keys = table.AppendNew(keys, s.nameOf(key))
		}
		s.say(caveat, "counts groups by "+list(keys, "columns"))
		b = s.groups
	case s.Ops.Has(lineage.Counted) && s.Ops.Has(lineage.Deduplicated):
		s.say(scope, "counts each distinct "+s.Table()+"."+name(s.Name)+" once")
	case s.Ops.Has(lineage.Counted) && s.Model().Reference(s.Name).To != "" && s.Name != "id":
		s.say(caveat, "counts "+name(s.Name)+" once per "+row+", not distinct ones, and skips NULL")
	case s.Ops.Has(lineage.Counted) && row == "line":
		s.say(caveat, "counts lines, not documents")
	case s.Ops.Has(lineage.Counted):
		s.say(scope, "counts each "+row+choose(s.Model().IsOptional(s.Name), " whose "+name(s.Name)+" is not NULL", ""))
	case s.Ops.Has(lineage.Averaged) && s.Ops.Has(lineage.Summed):
		s.say(caveat, "unweighted average of the groups that have rows")
	case s.Ops.Has(lineage.Averaged):
		s.say(caveat, "unweighted average per "+row+choose(row == "line", ", not per document", ""))
	case s.Ops.Has(lineage.Extreme) && !s.Ops.Has(lineage.Summed):
		s.say(scope, "the extreme of one "+row)
	}
	if s.HasSubtotals() {
		s.say(caveat, "some rows are subtotals of others")
	}
	if word := s.Rows.MergedBy(s.Origin); word != "" && s.IsMoney() {
		s.say(caveat, word+" keeps equal amounts once")
	}
	if rows, capped := s.CappedAt(); capped && !s.isListed {
		s.say(caveat, "only the first "+table.Count(rows, "row"))
	}
	if b != nil && b.Having != nil {
		test := testOf(suiteql.Unparen(b.Having))
		s.say(scope, choose(test == "", "groups that fail HAVING left out", "only groups with a total"+test))
	}
}

func (s *subject) saySign() {
	if !s.IsMoney() && s.Name != "quantity" || s.Ops.Has(lineage.Counted) {
		return
	}
	switch sign, stored := s.Meaning().Sign, s.Rows.StoredSign(s.Origin); {
	case sign == model.DebitsOnly && !s.readsAlso(model.CreditsOnly):
		s.say(caveat, "debits only, not net of credits")
	case sign == model.CreditsOnly && !s.readsAlso(model.DebitsOnly):
		s.say(caveat, "credits only, not net of debits")
	case sign == model.DebitsOnly:
		s.say(scope, choose(s.Turn() < 0, "credits less debits", "debits less credits"))
	case sign == model.CreditsOnly:
		if s.Turn() > 0 && s.follows {
			s.say(scope, "credits added")
		}
	case s.follows:
		if !s.Ops.Has(lineage.Divisor) && s.Window() == nil {
			s.say(detail, choose(s.Turn() < 0, "less ", "plus ")+s.shortName())
		}
	case s.Ops.Has(lineage.Unsigned):
		s.say(scope, "absolute value"+choose(s.Ops.Has(lineage.EachUnsigned), " of each row", "")+", sign dropped")
	case stored*s.Turn() < 0:
		s.say(caveat, choose(s.Turn() < 0, "sign reversed, so negative", choose(sign == 0, "negative as stored", "credits negative")))
	case s.Turn() < 0:
		s.say(usual, "sign reversed"+choose(sign == model.CreditsNegative, ", credits positive", ""))
	case sign == model.CreditsNegative && stored == 0:
		s.say(caveat, "credits negative")
	}
}

// shortName tells the value from the others of its column.
func (s *subject) shortName() string {
	if s.Model().Kind == model.Budget {
		return "budget"
	}
	if pick := s.Rows.Pick(s.Origin, model.Accounts); pick.Narrowed() && s.IsPosting() {
		return cmp.Or(titles(pick), typesInWords(pick.Values("accttype")))
	}
	return name(s.Name)
}

// readsAlso reports whether the query reads a column with the other side's amounts.
func (s *subject) readsAlso(sign model.Sign) bool {
	return slices.ContainsFunc(s.Relation.Block.Exprs, func(x suiteql.Expr) bool {
		c, ok := x.(*suiteql.Column)
		return ok && s.Model().Meaning(c.Name.Name).Sign == sign
	})
}

func (s *subject) sayCurrency() {
	if !s.IsMoney() {
		return
	}
	switch unit := s.Rows.Unit(s.Origin); {
	case unit.Kind == model.Foreign && unit.Currency() != "" && len(s.a.Records(model.Currencies)) > 1:
		s.answer(ofCurrency, name(unit.Currency())+" documents only")
	case len(s.a.Records(model.Currencies)) == 1:
	case unit.Kind == model.Foreign:
		s.answer(ofCurrency, "in transaction currency")
	case unit.Kind == model.Base:
		s.answer(ofCurrency, strings.TrimSpace(inBaseCurrency+" "+name(unit.Currency())))
		s.sayPicked(model.Currencies, "documents in ")
	}
	if call := s.Conversion; call != nil && call.Name == "builtin.currency_convert" {
		s.say(caveat, choose(len(call.Args) < 3, "converted at today's rate", "converted at the daily rate of a date")+", not as booked or consolidated")
	} else if call != nil && len(call.Args) > 5 {
		_, isOwn := suiteql.Unparen(call.Args[5]).(*suiteql.Column)
		s.say(caveat, "consolidated at the rates of "+choose(isOwn, "each line's period", "one period"))
	}
	for _, rate := range s.Rates {
		switch rate.Table() {
		case model.Currencies:
			s.say(caveat, "converted at today's rate, not as booked")
		case model.Rates:
			period := s.Rows.PickAt(rate, rate.Relation.Field("postingperiod"), model.Periods)
			_, isFixed := s.Rows.Pinned(rate.Relation.Field("postingperiod"))
			when := choose(isFixed || len(period.Records) == 1, cmp.Or(titles(period), "one period"), "each period")
			s.say(detail, "into "+cmp.Or(titles(s.Rows.PickAt(rate, rate.Relation.Field("tosubsidiary"), model.Subsidiaries)), "a parent"))
			s.say(caveat, "at the "+strings.TrimSuffix(name(rate.Name), "rate")+" rate of "+when)
		default:
			s.say(scope, "at each transaction's own rate")
		}
	}
	switch isScaled := s.Ops.Has(lineage.Resized | lineage.Halved); {
	case isScaled && s.Table() == model.Budgets:
		s.say(caveat, "the year's budget spread evenly, not as phased by month")
	case s.Ops.Has(lineage.Halved):
		s.say(detail, "halved")
	case isScaled && s.Ops.Has(lineage.Divided|lineage.Divisor):
		s.say(detail, "scaled by a fixed number")
	case isScaled:
		s.say(scope, "scaled by a fixed number or rate")
	}
}
