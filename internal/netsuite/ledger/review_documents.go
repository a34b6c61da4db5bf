package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
)

// documentsQuery has a row for each posted document in each of its subsidiaries.
func (l *Ledger) documentsQuery(purpose string, s Scope) query {
	q := l.postings(purpose, s.memberIDs(), l.booksOf(s.Book), nil, nil)
	q.keys = []field{
		{"t.trandate", "trandate"}, {"t.id", "id"}, {"TO_CHAR(t.trandate,'YYYY-MM-DD')", "day_of"}, {"t.postingperiod", "postingperiod"}, {"t.type", "type"},
		{"NVL(t.tranid, t.transactionnumber)", "document"}, {"BUILTIN.DF(t.entity)", "party"}, {"t.memo", "memo"},
	}
	if l.hasSubsidiaries() {
		q.keys = append(q.keys, field{"tl.subsidiary", "subsidiary"})
		q.cuts = []cut{cutOn("tl.subsidiary", s.memberIDs())}
	}
	q.totals = []field{{"SUM(NVL(tal.debit, 0))", "debits"}}
	return q
}

// listDocuments lists the rows of a [Ledger.documentsQuery] that pick keeps. It gives each a remark, for a column of that name.
func (l *Ledger) listDocuments(s Scope, q query, remarkColumn string, pick func(rows []record) []string) finish {
	documents := l.ask(q)
	return func(context.Context) (*Answer, error) {
		if documents.err != nil {
			return nil, documents.err
		}
		answer := l.findingsIn(s, "date", remarkColumn, "type", "document", "id", "name", "memo")
		answer.Columns = []Column{{Name: amountColumn, Unit: Money}}
		answer.restsOn(documents)
		rows := slices.Collect(documents.records)
		slices.SortStableFunc(rows, func(a, b record) int {
			return cmp.Or(cmp.Compare(a.text("day_of"), b.text("day_of")), a.count("id")-b.count("id"))
		})
		for i, remark := range pick(rows) {
			if remark == "" {
				continue
			}
			row := rows[i]
			amount, err := row.money("debits")
			if err != nil {
				return nil, err
			}
			labels := []string{row.text("day_of"), remark, typeTitle(row.text("type")), row.text("document"), row.text("id"), row.text("party"), row.text("memo")}
			l.addFinding(answer, row.text("subsidiary"), labels, amount)
		}
		return answer, nil
	}
}

func dayOf(row record) time.Time {
	day, _ := time.Parse(time.DateOnly, row.text("day_of")) // the query gave it this form
	return day
}

// planUnapproved finds what would post by the period's end, once approved.
func planUnapproved(l *Ledger, s Scope) (finish, error) {
	q := l.documentsQuery("documents that wait for approval", s)
	q.where = slices.DeleteFunc(q.where, func(condition string) bool { return condition == isPosting })
	// Without approval routing, a journal that waits has no status.
	q.where = append(q.where, "t.posting = 'F'", "(t.approvalstatus = 1 OR (t.approvalstatus IS NULL AND t.type = '"+model.Journal+"'))",
		"t.type NOT IN ('SalesOrd', 'PurchOrd', 'PurchReq', 'Estimate', 'TrnfrOrd', 'RtnAuth', 'VendAuth')", "t.trandate <= "+sqlDay(s.Window.To))
	return l.listDocuments(s, q, "period", func(rows []record) (remarks []string) {
		slices.Reverse(rows) // the period's own come first
		for _, row := range rows {
			month, _ := l.Calendar.MonthOf(dayOf(row))
			remarks = append(remarks, cmp.Or(month.Name, blank))
		}
		return remarks
	}), nil
}

// planMisdated finds what is posted in the period and dated outside, or the other way round.
func planMisdated(l *Ledger, s Scope) (finish, error) {
	if err := needsPeriods(s); err != nil {
		return nil, err
	}
	q := l.documentsQuery("documents dated in another period", s)
	posted, dated := l.windowCondition(s.Window), s.Window.dateCondition()
	q.where = append(q.where, fmt.Sprintf("((%[1]s AND NOT (%[2]s)) OR (%[2]s AND NOT (%[1]s)))", posted, dated))
	return l.listDocuments(s, q, "posted_in", func(rows []record) []string {
		remarks := make([]string, len(rows))
		for i, row := range rows {
			// An adjustment period shares its days with a month.
			if period, _ := l.Calendar.Period(row.text("postingperiod")); dayOf(row).Before(period.From) || dayOf(row).After(period.To) {
				remarks[i] = cmp.Or(period.Name, blank)
			}
		}
		return remarks
	}), nil
}

const (
	// duplicateDays is how far back a bill's number is looked for.
	duplicateDays = 90
	// sameAmountDays is less than a week, so that a weekly bill is no duplicate.
	sameAmountDays = 5
)

// mayRepeat takes two bills of one amount. Those made from two different orders are two purchases.
func mayRepeat(later, earlier record) bool {
	ofTwoOrders := later.text("order_id") != "" && earlier.text("order_id") != "" && later.text("order_id") != earlier.text("order_id")
	return !ofTwoOrders && !dayOf(earlier).AddDate(0, 0, sameAmountDays).Before(dayOf(later))
}

// planDuplicates finds the period's bills that repeat another of their vendor.
func planDuplicates(l *Ledger, s Scope) (finish, error) {
	q := l.documentsQuery("recent bills", s)
	recent := Window{From: s.Window.From.AddDate(0, 0, -duplicateDays), To: s.Window.To}
	q.where = append(q.where, "t.type = 'VendBill'", anyOf(recent.dateCondition(), l.windowCondition(s.Window)))
	q.keys = append(q.keys, field{"t.entity", "entity"}, field{"t.tranid", "tranid"}, field{"t.foreigntotal", "foreigntotal"})
	q.joinLines()
	q.totals = append(q.totals, field{"MIN(tl.createdfrom)", "order_id"})
	posted := resolve.IDSet(periodIDs(s.Window.Periods))
	isOwn := func(row record) bool { return posted[row.text("postingperiod")] || !dayOf(row).Before(s.Window.From) }
	return l.listDocuments(s, q, "repeats", func(rows []record) []string {
		type key struct{ vendor, subsidiary, value string }
		remarks, numbers, amounts := make([]string, len(rows)), map[key]record{}, map[key]record{}
		for i, row := range rows {
			number := key{row.text("entity"), row.text("subsidiary"), catalog.Fold(row.text("tranid"))}
			amount := key{row.text("entity"), row.text("subsidiary"), row.text("foreigntotal")}
			if other, found := numbers[number]; found && number.value != "" && (isOwn(row) || isOwn(other)) {
				remarks[i] = fmt.Sprintf("the number of %s of %s", other.text("document"), other.text("day_of"))
			} else if other, found := amounts[amount]; found && mayRepeat(row, other) && (isOwn(row) || isOwn(other)) {
				remarks[i] = fmt.Sprintf("the amount of %s of %s", other.text("document"), other.text("day_of"))
			}
			numbers[number], amounts[amount] = row, row
		}
		return remarks
	}), nil
}
