package reading

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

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
	switch {
	case len(types) > 0:
		s.answer(ofTypes, list(names, "types")+" only")
		s.sayTypesLeftOut(types)
	case s.Rows.IsFiltered(s.Origin, "type", "recordtype", "transactiontype"):
		s.say(scope, cmp.Or(leftOut(s.Rows.Pick(s.Origin, model.Types), "type"), "some types")+" left out")
	case !s.IsPosting() && s.Model().Kind == model.Ledger && !s.IsSnapshot() && !s.isGroupedBy("type", "recordtype"):
		s.say(scope, "every type of transaction")
	case s.Name == "openbalance" && !s.isGroupedBy("transactiontype") && !s.Rows.IsFiltered(s.Origin, s.Name):
		s.say(detail, "net of credits and unapplied payments")
	case s.IsPosting() && slices.Equal(s.Rows.Pick(s.Origin, model.Accounts).Values("accttype"), []string{"Bank"}) && s.Rows.Span(s.Origin).Starts && !s.isGroupedBy("type"):
		// One side alone is taken for receipts or payments, so there it matters more.
		s.say(choose(s.Meaning().Sign == model.CreditsNegative, detail, scope), "every type of transaction, transfers and journals too")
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
	if strings.HasSuffix(s.Name, "amountpaid") && s.Rows.Span(s.Origin).Starts {
		s.say(caveat, "by the document's date, not the payment's")
	}
	isProfit := slices.ContainsFunc(s.Rows.Categories(s.Origin), func(c model.AccountCategory) bool { return !c.HasBalance() })
	if s.IsPosting() && isProfit && !s.Rows.IsFiltered(s.Origin, "type") && s.usesType(model.PeriodEndJournal) {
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
	isOpenItem := s.Name == "openbalance"
	if payment := s.settledBy(types); payment != "" && !s.allTypes.Has(payment) {
		missing = append(missing, choose(isOpenItem, "unapplied payments", "payments"))
	}
	if !isOpenItem && s.allTypes.Has("CustInvc") && !s.allTypes.Has("CashSale") && s.IsMoney() && !s.Rows.ReadsToday(s.Origin) && s.settledBy(types) == "" && s.usesType("CashSale") {
		missing = append(missing, "cash sales")
	}
	if (s.IsPosting() || isOpenItem) && !s.allTypes.Has(model.Journal) {
		missing = append(missing, "journals")
	}
	if missing != nil {
		s.say(caveat, joinWithAnd(missing)+" left out")
	}
}

// settledBy returns the type of payment that clears the value, if that is what is owed on invoices or bills, or "".
func (s *subject) settledBy(types []*model.TransactionType) string {
	accounts := model.Names(s.Rows.Pick(s.Origin, model.Accounts).Values("accttype"))
	isOwed := s.Name == "openbalance" || s.IsPosting() && len(accounts) == 1 && (accounts.Has("AcctRec") || accounts.Has("AcctPay"))
	for _, t := range types {
		if isOwed && t.ReducedBy != "" && !s.Ops.Has(lineage.Counted|lineage.Averaged) {
			return t.Becomes[0]
		}
	}
	return ""
}

func (s *subject) usesType(code string) bool {
	return slices.Contains(lineage.Pick{Records: s.a.Records(model.UsedTypes)}.Values("id"), code)
}

func joinWithAnd(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + choose(last > 0, " and ", "") + words[last]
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
