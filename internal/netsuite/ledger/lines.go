package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

const (
	linesName = "lines"
	// usualLines is how many are listed unless the request says, and mostLines the most that it can say.
	usualLines = 20
	mostLines  = 5000
)

func linesView() view {
	return view{
		name: linesName, title: "Lines", periods: []string{"last closed", "last month"}, takes: []string{"accounts", "of", "limit"},
		where: ledgerFilters(), plan: planLines,
	}
}

// lineList is the largest lines behind a figure or, with isBridge, behind its bridge.
type lineList struct {
	*work
	isBridge bool
	limit    int
	// reads has one for each currency, since NetSuite ranks lines before they are translated.
	reads []*read
}

// BridgeLines returns the request that lists what is in the answer's bridge, if it has one.
func (a *Answer) BridgeLines() (Request, bool) {
	asked := a.Scope.Request
	lines := Request{View: linesName, Period: asked.Period, Accounts: asked.Accounts, Subsidiary: asked.Subsidiary, Book: asked.Book, Where: asked.Where, Of: "bridge"}
	if a.Scope.atEnd {
		lines.Of = "balance-bridge"
	}
	isBridged := func(p Proof) bool {
		return p.Of == "" && slices.ContainsFunc(p.Bridge, func(s Step) bool { return s.What == datedOutside })
	}
	return lines, a.Scope.view.name != linesName && slices.ContainsFunc(a.Proofs, isBridged)
}

func planLines(l *Ledger, s Scope) (finish, error) {
	list := &lineList{limit: cmp.Or(s.Request.Limit, usualLines)}
	switch catalog.Fold(s.Request.Of) {
	case "", "activity":
	case "balance":
		s.atEnd, s.view.title = true, "Lines of the balance"
	case "bridge":
		list.isBridge, s.view.title = true, "Lines "+datedOutside
	case "balancebridge":
		list.isBridge, s.atEnd, s.view.title = true, true, "Lines of the balance "+datedOutside
	default:
		return nil, usagef("of takes activity, balance, bridge or balance-bridge, not %s", table.Quote(s.Request.Of, nameWidth))
	}
	accounts := s.Accounts.Accounts
	switch {
	case list.limit > mostLines:
		return nil, usagef("lines lists at most %d; %s", mostLines, outsideViews)
	case list.isBridge && s.Window.ByDate:
		return nil, usagef("a figure for days goes by date, so it has no bridge; give a period")
	case accounts == nil && list.isBridge:
		// These are the accounts behind a statement's bridge: net income, or total assets.
		accounts = slices.DeleteFunc(l.postingAccounts(), func(a catalog.Account) bool {
			return s.atEnd && a.Type.Category() != model.Asset || !s.atEnd && !isProfitOrLoss(a)
		})
	case accounts == nil && !s.atEnd:
		accounts = l.postingAccounts()
	case accounts == nil || s.atEnd && slices.ContainsFunc(accounts, func(a catalog.Account) bool { return isProfitOrLoss(a) || l.isWorkedOut(a.ID) }):
		return nil, usagef("give accounts whose balance is the sum of their lines; for profit and loss or retained earnings, list the activity of a period")
	}
	list.askLines(l, s, accounts)
	return l.planWork(s, accounts, false, func(_ context.Context, w *work, answer *Answer) error {
		list.work = w
		return list.layOut(answer)
	})
}

func (list *lineList) askLines(l *Ledger, s Scope, accounts []catalog.Account) {
	window := s.Window
	if s.atEnd {
		window = l.upTo(window)
	}
	var currencies []string
	members := map[string][]string{}
	for _, member := range s.Company.Members {
		if members[member.Currency] == nil {
			currencies = append(currencies, member.Currency)
		}
		members[member.Currency] = append(members[member.Currency], member.ID)
	}
	if currencies == nil {
		currencies = []string{""}
	}
	for _, currency := range currencies {
		q := l.postings("ledger lines", members[currency], l.booksOf(s.Book), nil, s.Filters)
		q.joinLines()
		posted, dated := l.windowCondition(window), window.dateCondition()
		if list.isBridge {
			posted = anyOf(fmt.Sprintf("(%s AND NOT (%s))", posted, dated), fmt.Sprintf("(%s AND NOT (%s))", dated, posted))
		}
		q.where = append(q.where, posted, l.onAccounts("tal.account", accountIDs(accounts)), "tal.amount <> 0")
		q.keys = []field{
			{"t.id", "id"}, {"TO_CHAR(t.trandate,'YYYY-MM-DD')", "day_of"}, {"t.postingperiod", "postingperiod"}, {"t.type", "type"},
			{"NVL(t.tranid, t.transactionnumber)", "document"}, {"NVL(BUILTIN.DF(tl.entity), BUILTIN.DF(t.entity))", "party"},
			{"NVL(tl.memo, t.memo)", "line_memo"}, {"tal.account", "account"}, {"tal.amount", "amount"},
		}
		if l.hasSubsidiaries() {
			q.keys = append(q.keys, field{"tl.subsidiary", "subsidiary"})
		}
		q.first, q.sortBy = list.limit, "ABS(tal.amount) DESC, t.id, tal.transactionline, tal.accountingbook"
		q.cuts, q.closed = l.ledgerCuts(window, members[currency], accountIDs(accounts)), window.isClosed()
		list.reads = append(list.reads, l.ask(q))
	}
}

func (list *lineList) layOut(answer *Answer) error {
	shown, remark := commonSide(list.selected)
	isGroup := list.scope.Company.Consolidated
	answer.Labels = []string{"date", "period", "type", "document", "id", "name", "memo", "account"}
	if isGroup {
		answer.Labels = append(answer.Labels, "subsidiary")
	}
	answer.Columns = []Column{{Name: amountColumn, Unit: Money}}
	posted := resolve.IDSet(list.covered().span().IDs())
	for _, read := range list.reads {
		if read.err != nil {
			return read.err
		}
		answer.restsOn(read)
		for row := range read.records {
			account := list.accounts[row.text("account")]
			if !list.isSelected[account.ID] {
				continue
			}
			amount, err := list.amountOf(row, account, list.scope.Window)
			if err != nil {
				return err
			}
			if list.isBridge && !posted[row.text("postingperiod")] {
				amount = amount.Neg()
			}
			period, _ := list.Calendar.Period(row.text("postingperiod"))
			labels := []string{
				row.text("day_of"), period.Name, row.text("type"), row.text("document"), row.text("id"), row.text("party"), row.text("line_memo"), list.accountName(account),
			}
			if isGroup {
				labels = append(labels, list.subsidiaryLabel(row.text("subsidiary")).name)
			}
			answer.Rows = append(answer.Rows, Row{Kind: Item, Labels: labels, Account: account.ID, Currency: list.scope.Currency, Cells: []Cell{figureCell(shown.of(amount))}})
		}
	}
	slices.SortStableFunc(answer.Rows, func(a, b Row) int { return b.Cells[0].Number.Abs().Cmp(a.Cells[0].Number.Abs()) })
	isCut := len(answer.Rows) >= list.limit
	answer.Rows = answer.Rows[:min(len(answer.Rows), list.limit)]

	total := list.total()
	answer.Summary = []Row{{Kind: Total, Labels: []string{"Total"}, Currency: list.scope.Currency, Cells: []Cell{figureCell(shown.of(total.amount))}}}
	if isCut && total.lines > len(answer.Rows) {
		answer.Summary[0].Labels[0] = "Total of all " + table.Count(total.lines, "line")
		answer.Missing = fmt.Sprintf("the %d largest of %s, and limit gives more", len(answer.Rows), table.Count(total.lines, "line"))
	}
	if list.isBridge {
		answer.Notes = append(answer.Notes, "A line that is dated inside and posted outside has its sign reversed.")
	}
	if remark != "" {
		answer.Notes = append(answer.Notes, "Amounts"+remark[len("Totals"):])
	}
	return nil
}

// amountOf translates a row's amount as a figure for the window does.
func (w *work) amountOf(row record, account catalog.Account, window Window) (udecimal.Decimal, error) {
	amount, err := row.money("amount")
	period, kind := row.text("postingperiod"), rateTypeOf(account)
	if kind == catalog.CurrentRate {
		period = window.reportedPeriod()
	}
	if rate := w.shown.translator.rate(row.text("subsidiary"), period, kind); !rate.Equal(udecimal.One) {
		amount = toCents(amount.Mul(rate))
	}
	return amount, err
}

// total is of all the lines, listed or not.
func (list *lineList) total() (total figure) {
	window := list.covered()
	isPosted, isDated := holds(window), holds(window.dated())
	sum := func(counts func(entry) bool) (sum figure) {
		for _, part := range list.shown.translated(counts, window.reportedPeriod(), func(e entry) string { return e.account }) {
			sum = sum.plus(part)
		}
		return sum
	}
	if !list.isBridge {
		return sum(isPosted)
	}
	total.amount = sum(isPosted).amount.Sub(sum(isDated).amount)
	total.lines = sum(func(e entry) bool { return isPosted(e) != isDated(e) }).lines
	return total
}
