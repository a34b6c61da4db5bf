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
		s.say(detail, "groups that fail HAVING left out")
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
		if !s.Ops.Has(lineage.Divisor) {
			s.say(detail, choose(s.Turn() < 0, "less ", "plus ")+choose(s.Model().Kind == model.Budget, "budget", name(s.Name)))
		}
	case s.Ops.Has(lineage.Unsigned):
		s.say(scope, "absolute value"+choose(s.Ops.Has(lineage.EachUnsigned), " of each row", "")+", sign dropped")
	case stored*s.Turn() < 0:
		s.say(caveat, choose(s.Turn() < 0, "sign reversed, so negative", choose(sign == 0, "negative as stored", "credits negative")))
	case s.Turn() < 0:
		s.say(scope, "sign reversed"+choose(sign == model.CreditsNegative, ", credits positive", ""))
	case sign == model.CreditsNegative && stored == 0:
		s.say(caveat, "credits negative")
	}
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
		s.answer(ofCurrency, strings.TrimSpace("in base currency "+name(unit.Currency())))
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
	if s.Ops.Has(lineage.Resized) {
		s.say(detail, "scaled by a fixed number")
	}
}

func (s *subject) sayTypes() {
	if s.Model().Kind == model.Budget {
		return
	}
	types := s.Rows.PickedTypes(s.Origin)
	var names, codes model.Names
	for _, t := range types {
		names, codes = append(names, cmp.Or(t.Plural, t.Code)), append(codes, t.Code)
	}
	isByStatus := s.Rows.IsFiltered(s.Origin, "status", "approvalstatus")
	posting := s.posting()
	if len(types) > 0 {
		s.answer(ofTypes, list(names, "types")+" only")
		s.sayTypesLeftOut(types)
	} else if pick := s.Rows.Pick(s.Origin, model.Types); s.Rows.IsFiltered(s.Origin, "type", "recordtype") {
		s.say(scope, cmp.Or(leftOut(pick, "type"), "some types")+" left out")
	} else if !s.IsPosting() && s.Model().Kind == model.Ledger && !s.IsSnapshot() && !s.isGroupedBy("type", "recordtype") {
		s.say(scope, "every type of transaction")
	}
	switch {
	case posting == "F":
		s.say(caveat, "non-posting transactions only")
	case posting != "" || isByStatus || s.isGroupedBy("posting", "status") || s.Model().Kind != model.Ledger || s.Table() != model.Transactions && s.Rows.Header(s.Origin) == nil:
	case slices.ContainsFunc(types, func(t *model.TransactionType) bool { return t.NeverPosts }):
		s.say(caveat, "non-posting orders of any status, billed or closed too")
	case types == nil || slices.ContainsFunc(codes, model.OftenApproved.Has):
		s.say(caveat, "non-posting ones (pending approval) included")
	}
	if s.Table() == model.Transactions && model.Totals.Has(s.Name) && s.IsMoney() {
		s.say(caveat, choose(s.Rows.ReadsToday(s.Origin), "full totals with tax, even if partly paid", "document totals include tax"))
	}
	isProfit := slices.ContainsFunc(s.Rows.Categories(s.Origin), func(c model.AccountCategory) bool { return !c.HasBalance() })
	if s.IsPosting() && isProfit && !s.Rows.IsFiltered(s.Origin, "type") && slices.Contains(lineage.Pick{Records: s.a.Records(model.UsedTypes)}.Values("id"), model.PeriodEndJournal) {
		s.say(caveat, "period-end closing journals included")
	}
}

func (s *subject) sayTypesLeftOut(types []*model.TransactionType) {
	var missing []string
	for _, t := range types {
		if credit, ok := model.FindType(t.ReducedBy); ok && !s.allTypes.Has(credit.Code) && !s.Ops.Has(lineage.Counted|lineage.Averaged) {
			missing = append(missing, credit.Plural)
		}
	}
	if s.IsPosting() && !s.allTypes.Has(model.Journal) {
		missing = append(missing, "journals")
	}
	if missing != nil {
		s.say(caveat, strings.Join(missing, " and ")+" left out")
	}
}

// posting returns the value that the query fixes posting to, or "".
func (s *subject) posting() string {
	for _, rel := range s.Rows.Tables {
		if value, pinned := s.Rows.PinnedFor(s.Origin, rel.Field("posting")); pinned {
			return value
		}
	}
	return ""
}

func (s *subject) isGroupedBy(columns ...string) bool {
	b := s.FoldedIn()
	return b != nil && s.Rows.IsGrouped(b, func(f suiteql.Field) bool { return slices.Contains(columns, f.Name) })
}

func (s *subject) sayLines() {
	line := s.Rows.Line(s.Origin)
	if line == nil {
		return
	}
	main, _ := s.Rows.PinnedFor(s.Origin, line.Field("mainline"))
	tax, _ := s.Rows.PinnedFor(s.Origin, line.Field("taxline"))
	types := s.Rows.PickedTypes(s.Origin)
	hasJournals := types == nil || slices.ContainsFunc(types, func(t *model.TransactionType) bool { return t.Code == model.Journal })
	picksLines := s.Rows.IsFiltered(s.Origin, "item", "itemtype") || s.Rows.Pick(s.Origin, model.Accounts).Tested || s.isGroupedBy("item", "taxline")
	switch {
	case s.Table() == model.Transactions && s.Rows.OneLine(line):
		if s.isGroupedBy("department", "class", "location") || s.Rows.IsFiltered(s.Origin, "department", "class", "location", "item") {
			s.say(caveat, "by the main line's segments, not the item lines'")
		}
	case main == "T":
		s.say(caveat, "main lines only"+choose(s.IsMoney(), ", which include tax", ""))
	case main == "F" && hasJournals:
		s.say(caveat, "journals left out, as all their lines are main lines")
	case tax == "T":
		s.say(caveat, "tax lines only")
	case main == "F" && tax == "" && !picksLines:
		s.say(caveat, "tax lines included")
	case main == "" && s.Table() == model.Lines && !picksLines && s.IsMoney():
		s.say(caveat, choose(tax == "", "main and tax lines", "main lines")+" included")
	case tax == "F":
		s.say(minor, "before tax")
	}
}
