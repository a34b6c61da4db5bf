package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

// subledger is receivables or payables.
type subledger struct {
	name, title string
	party       resolve.Dimension
	accountType model.AccountType
	// owed is the side on which a debt stands.
	owed   side
	report standardReport
}

func receivablesView() view {
	return subledger{"receivables", "Receivables", resolve.Customer, "AcctRec", debit, standardReport{"274", "A/R Aging Summary"}}.view()
}

func payablesView() view {
	return subledger{"payables", "Payables", resolve.Vendor, "AcctPay", credit, standardReport{"286", "A/P Aging Summary"}}.view()
}

func (sub subledger) view() view {
	dimensions := []resolve.Dimension{
		sub.party, resolve.Bucket, resolve.Type, resolve.Currency, resolve.Account, resolve.Sub, resolve.Department, resolve.Class, resolve.Location,
		resolve.Document,
	}
	return view{
		name: sub.name, title: sub.title, periods: []string{"today"}, takes: []string{"accounts", "of", "limit"},
		by: dimensions, where: slices.Concat(dimensions, periodDimensions()),
		compare: []Comparison{Prior, PriorYear}, plan: sub.plan,
	}
}

// documentAmountColumn has what is open in the documents' own currency.
const documentAmountColumn = "document_amount"

// aging is one request on a subledger.
type aging struct {
	*Ledger
	subledger
	scope Scope
	// agedFrom is the expression of the day from which an item's age counts.
	agedFrom string
	rates    *rates
	// whole is what can be tied: own, unless that is only a part. before is set for a comparison.
	own, whole, before *openItems
	control            *read
	theirs             *reportRead
}

func (sub subledger) plan(l *Ledger, s Scope) (finish, error) {
	s.atEnd = true
	a := &aging{Ledger: l, subledger: sub, scope: s}
	switch catalog.Fold(s.Request.Of) {
	case "", "due", "duedate":
		a.agedFrom = dueDate
	case "date", "trandate", "transactiondate", "documentdate", "invoicedate":
		a.agedFrom = "t.trandate"
	default:
		return nil, usagef("here of takes due-date or document-date, which ages count from, and not %s", table.Quote(s.Request.Of, nameWidth))
	}
	if len(a.accountsOf(s)) == 0 {
		return nil, usagef("open items are on accounts of the type %s, and there is none among these; the view balance takes any account", sub.accountType.Title())
	}
	windows := []Window{s.Window}
	a.own = a.askOpenItems(s)
	if s.Compare != "" {
		compared := s
		var err error
		if compared.Window, err = l.comparedWindow(s.Compare, s.Window); err != nil {
			return nil, err
		}
		a.before, a.scope.Against, windows = a.askOpenItems(compared), compared.Window.Name, append(windows, compared.Window)
	}
	whole, err := a.wholeScope()
	if err != nil {
		return nil, err
	}
	if a.whole = a.own; a.isPart() {
		a.whole = a.askOpenItems(whole)
	}
	a.control = l.ask(a.controlQuery(whole))
	a.theirs = l.askReport(sub.report, whole, Window{}.From, s.Window.To)
	if l.needsRates(whole) {
		a.rates = l.askRates(s.Company.Subsidiary.ID, []string{s.Book.ID}, windows)
	}
	return a.finish, nil
}

// accountsOf returns the control accounts that a scope takes in.
func (a *aging) accountsOf(s Scope) []catalog.Account {
	accounts := s.Accounts.Accounts
	if accounts == nil {
		accounts = a.Chart.Accounts
	}
	return slices.DeleteFunc(slices.Clone(accounts), func(account catalog.Account) bool { return account.Type != a.accountType })
}

// isPart reports whether the figures are less than the report covers.
func (a *aging) isPart() bool {
	return a.scope.isFiltered() || len(a.accountsOf(a.scope)) < len(a.accountsOf(Scope{}))
}

func (a *aging) wholeScope() (whole Scope, err error) {
	whole = a.scope
	whole.Accounts, whole.Filters, whole.By, whole.narrowed = resolve.AccountSet{}, nil, nil, ""
	whole.Company, err = resolve.Subsidiary(a.Subsidiaries, a.scope.Request.Subsidiary)
	return whole, err
}

func (a *aging) finish(ctx context.Context) (*Answer, error) {
	answer := &Answer{Scope: a.scope, Labels: sourceHeadings(a.scope.By)}
	if err := a.own.load(ctx); err != nil {
		return a.fromReport(ctx, err)
	}
	if err := a.own.translate(ctx); err != nil && !a.scope.Each {
		return a.fromReport(ctx, err)
	}
	rows := newBreakdown(amountColumn)
	a.own.addTo(rows, amountColumn)
	answer.restsOn(a.own.reads()...)
	if a.before != nil {
		if err := a.before.load(ctx); err != nil {
			return nil, err
		}
		if err := a.before.translate(ctx); err != nil && !a.scope.Each {
			return nil, err
		}
		a.before.addTo(rows, a.scope.Compare.comparedColumn())
		answer.restsOn(a.before.reads()...)
	}
	if err := a.layOut(answer, rows); err != nil {
		return nil, err
	}
	a.prove(ctx, answer)
	if !a.scope.Each {
		answer.Cautions = slices.Concat(a.unsetRates(a.own.translator), a.intercompany())
	}
	return answer, nil
}

func (a *aging) showsBuckets() bool {
	return a.scope.Compare == "" && len(only(a.scope.By, []resolve.Dimension{resolve.Bucket, resolve.Document})) == 0
}

// showsDocumentAmount is true where each row has one document currency.
func (a *aging) showsDocumentAmount() bool {
	filter, isFiltered := a.scope.filterOn(resolve.Currency)
	return slices.Contains(a.scope.By, resolve.Currency) || isFiltered && !filter.Not && len(filter.IDs) == 1
}

func (a *aging) layOut(answer *Answer, rows *breakdown) error {
	s := a.scope
	answer.Columns = []Column{{Name: amountColumn, Unit: Money}}
	if s.Compare != "" {
		answer.Columns = append(answer.Columns, s.Compare.columns()...)
	}
	var zeros []string
	if a.showsBuckets() {
		for _, b := range buckets() {
			answer.Columns, zeros = append(answer.Columns, Column{Name: b.column, Unit: Money}), append(zeros, b.column)
		}
	}
	if a.showsDocumentAmount() {
		answer.Columns = slices.Insert(answer.Columns, 0, Column{Name: documentAmountColumn, Unit: Balance})
		answer.Notes = append(answer.Notes, "document_amount is in the documents' own currency, and the other columns are in the company's.")
	}
	complete := func(figures amounts) {
		for _, name := range append(zeros, amountColumn) {
			figures.add(amounts{name: udecimal.Zero})
		}
		s.Compare.addChange(figures, amountColumn)
	}
	if rows.dropZeros(); len(s.By) == 0 && len(rows.rows) == 0 {
		rows = newBreakdown(amountColumn)
		rows.add(nil, s.Currency, nil)
	} else if len(rows.rows) == 0 {
		answer.Notes = append(answer.Notes, "Nothing is open.")
	}
	if totals := rows.totals(); len(totals.rows) == 1 {
		if slices.Contains(s.By, resolve.Currency) {
			delete(totals.figures[totals.rows[0]], documentAmountColumn)
		}
		answer.Summary = totals.written(Total, answer.Columns, complete)
	}
	if err := rows.keepLargest(s.Request.Limit); err != nil {
		return err
	}
	if last := len(rows.rows) - 1; s.Request.Limit > 0 && last == s.Request.Limit && slices.Contains(s.By, resolve.Currency) {
		delete(rows.figures[rows.rows[last]], documentAmountColumn)
	}
	answer.Rows = rows.written(Item, answer.Columns, complete)
	if a.showsBuckets() || s.uses(resolve.Bucket) {
		answer.Title = s.subject() + ", aged by due date"
		if a.agedFrom != dueDate {
			answer.Title = s.subject() + ", aged by document date"
		}
	}
	return nil
}

// intercompany warns of balances between the group's own companies in a consolidated figure.
func (a *aging) intercompany() []string {
	left, count := a.own.intercompanyTotal()
	if !a.scope.Company.Consolidated || !left.Abs().GreaterThan(a.tolerance(count)) {
		return nil
	}
	// An elimination cancels the revalued balance, and open items keep the rate of their day. That difference is in the bridge.
	if all, _ := a.whole.intercompanyTotal(); all.Equal(left) && a.isEliminated() {
		return nil
	}
	return []string{fmt.Sprintf("This includes %s of intercompany balances not eliminated then.", amountText(left))}
}

func (o *openItems) intercompanyTotal() (sum udecimal.Decimal, count int) {
	for _, item := range o.items {
		if o.accounts[item.account].Eliminate {
			sum, count = sum.Add(item.translated), count+item.count
		}
	}
	return sum, count
}

// isEliminated reports whether the intercompany control accounts come to nothing in the books.
func (a *aging) isEliminated() bool {
	const manyLines = 2500 // the elimination may have rounded each line that the accounts ever had
	places, figures, err := a.controlFigures()
	if err != nil {
		return false
	}
	var balance udecimal.Decimal
	for _, place := range places {
		if a.accounts[place.account].Eliminate {
			balance = balance.Add(a.whole.convert(figures[place].posted, place.subsidiary, place.account, place.period))
		}
	}
	return !balance.Abs().GreaterThan(a.tolerance(manyLines))
}

func (a *aging) tolerance(items int) udecimal.Decimal {
	if a.rates == nil {
		return udecimal.Zero
	}
	return (&work{Ledger: a.Ledger, scope: a.scope}).tolerance(items)
}
