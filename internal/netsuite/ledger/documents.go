package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/table"
)

const documentsName = "documents"

// The columns of the view documents.
const (
	countColumn    = "count"
	quantityColumn = "quantity"
	netColumn      = "net"
	taxColumn      = "tax"
	grossColumn    = "gross"
	averageColumn  = "average"
	// openColumn is what is unpaid or unapplied today, and unbilledColumn what is left of orders, before tax.
	openColumn     = "open_today"
	unbilledColumn = "unbilled"
)

// ownCurrencies stands in for the currency of an answer whose rows each have their documents' own.
const ownCurrencies = "documents' own currencies"

// lineDimensions divide a document, so that its tax and its open amount belong to no one row.
func lineDimensions() []resolve.Dimension {
	return []resolve.Dimension{resolve.Item, resolve.Account, resolve.Department, resolve.Class, resolve.Location}
}

func documentsView() view {
	dimensions := slices.Concat(ledgerFilters(), []resolve.Dimension{resolve.Type, resolve.Status, resolve.Document})
	return view{
		name: documentsName, title: "Documents", periods: []string{"last closed", "last month"}, takes: []string{"accounts", "of", "limit"},
		by: dimensions, where: dimensions, compare: []Comparison{Prior, PriorYear},
		plan: planDocuments,
	}
}

// documents is one request for them.
type documents struct {
	*Ledger
	scope Scope
	types []documentType
	// statuses are those of the orders that were counted, as the account displays them.
	statuses []string
	// isInOwnCurrency is set where the request speaks of the documents' currency, or names documents.
	isInOwnCurrency bool
	rates           *rates
	// before is set for a comparison.
	own, before *documentSums
}

func planDocuments(l *Ledger, s Scope) (finish, error) {
	types, err := s.documentTypes()
	if err != nil {
		return nil, err
	}
	d := &documents{Ledger: l, scope: s, types: types}
	if err := d.settleScope(); err != nil {
		return nil, err
	}
	s = d.scope
	windows := []Window{s.Window}
	if d.own, err = d.askDocuments(s.Window, ""); err != nil {
		return nil, err
	}
	if s.Compare != "" {
		compared, err := l.comparedWindow(s.Compare, s.Window)
		if err != nil {
			return nil, err
		}
		if d.before, err = d.askDocuments(compared, s.Compare); err != nil {
			return nil, err
		}
		d.scope.Against, windows = compared.Name, append(windows, compared)
	}
	if l.needsRates(s) && !s.Each && !d.isInOwnCurrency {
		d.rates = l.askRates(s.Company.Subsidiary.ID, []string{s.Book.ID}, append(windows, d.today()))
	}
	return d.finish, nil
}

func (d *documents) today() Window {
	return Window(d.calendar.Days(d.calendar.Today, d.calendar.Today))
}

func (d *documents) areOrders() bool { return d.types[0].family.isOrder() }

func (d *documents) areAll(test func(documentType) bool) bool {
	return !slices.ContainsFunc(d.types, func(t documentType) bool { return !test(t) })
}

func (d *documents) areOneFamily() bool {
	return d.areAll(func(t documentType) bool { return t.family == d.types[0].family })
}

func (d *documents) areOpen() bool {
	return d.scope.uses(resolve.Status) && !d.scope.keeps(resolve.Status, settledStatus)
}

func (d *documents) isByLine() bool {
	return d.scope.uses(lineDimensions()...) || d.scope.Accounts.Accounts != nil
}

// settleScope applies what the types of document mean for the span, the rows and the currency.
func (d *documents) settleScope() error {
	s := &d.scope
	isPast := s.Window.OneDay && s.Window.To.Before(d.calendar.Today)
	switch {
	case d.areOpen() && s.Request.Period != "" && isPast:
		return usagef("a status is today's. The views receivables and payables have what was open on a past day; for documents dated that day, leave the status out")
	case d.areOpen() && (s.Request.Period == "" || s.Window.OneDay), s.namesDocuments() && s.Request.Period == "":
		if s.Compare != "" {
			return usagef("these documents are of any date, so there are no earlier ones to compare with; give a period, or use receivables or payables")
		}
		all := d.calendar.Of(d.postingPeriods()...)
		s.isUndated, s.Window = true, Window(d.calendar.Days(all.From, resolve.Later(all.To, d.calendar.Today)))
	case d.areOrders():
		s.Window = s.Window.dated() // an order has no posting period
	}
	if s.Request.Limit > 0 && !d.areOneFamily() {
		return usagef("limit needs rows that can be added: ask for one kind of document")
	}
	if !d.areOneFamily() && !slices.Contains(s.By, resolve.Type) {
		s.By = slices.Insert(slices.Clone(s.By), 0, resolve.Type)
	}
	if filter, _ := s.filterOn(resolve.Currency); s.uses(resolve.Currency) || s.namesDocuments() {
		// Each row states its currency, so that needs no label of its own.
		s.By = slices.DeleteFunc(slices.Clone(s.By), func(by resolve.Dimension) bool { return by == resolve.Currency })
		d.isInOwnCurrency = true
		s.Currency = ownCurrencies
		for _, currency := range d.Currencies {
			if !filter.Not && slices.Equal(filter.IDs, []string{currency.ID}) {
				s.Currency = d.currencyCode(currency.Name)
			}
		}
	}
	return nil
}

func (d *documents) title() string {
	if d.scope.namesDocuments() && !d.areOneFamily() {
		return d.scope.view.title
	}
	var titles []string
	for _, t := range d.types {
		title := t.title + "s"
		switch {
		case titles == nil:
		case d.isNegative(t):
			title = "less " + strings.ToLower(title)
		default:
			title = "and " + strings.ToLower(title)
		}
		titles = append(titles, title)
	}
	if name := d.scope.Accounts.Name; name != "" {
		titles = append(titles, "on "+name)
	}
	return strings.Join(titles, " ")
}

// isNegative is true of credits that are added up with what they are credits on.
func (d *documents) isNegative(t documentType) bool {
	return t.isCredit && slices.ContainsFunc(d.types, func(other documentType) bool { return other.family == t.family && !other.isCredit })
}

func (d *documents) arePayments() bool {
	return d.areAll(func(t documentType) bool { return t.family.isPayment() })
}

// mainColumn is the figure that rows are ranked and compared by.
func (d *documents) mainColumn() string {
	if d.arePayments() {
		return amountColumn
	}
	return netColumn
}

func (d *documents) columns() []Column {
	columns := []Column{{Name: countColumn, Unit: Quantity}}
	money := func(names ...string) {
		for _, name := range names {
			columns = append(columns, Column{Name: name, Unit: Money})
		}
	}
	if !d.arePayments() {
		columns = append(columns, Column{Name: quantityColumn, Unit: Quantity})
	}
	money(d.mainColumn())
	if d.scope.Compare != "" {
		return append(columns, d.scope.Compare.columns()...)
	}
	if !d.arePayments() && !d.isByLine() {
		money(taxColumn, grossColumn)
	}
	if d.areOrders() {
		money(unbilledColumn)
	} else if !d.isByLine() {
		money(openColumn)
	}
	if !d.isByLine() && !slices.Contains(d.scope.By, resolve.Document) && !slices.ContainsFunc(d.types, d.isNegative) {
		columns = append(columns, Column{Name: averageColumn, Unit: Balance})
	}
	return columns
}

// complete works out the figures that follow from the sums.
func (d *documents) complete(figures amounts) {
	for _, name := range []string{quantityColumn, d.mainColumn(), taxColumn, openColumn} {
		figures.add(amounts{name: udecimal.Zero})
	}
	figures[grossColumn] = figures[d.mainColumn()].Add(figures[taxColumn])
	if average, err := figures[grossColumn].Div(figures[countColumn]); err == nil {
		figures[averageColumn] = toCents(average)
	}
	d.scope.Compare.addChange(figures, d.mainColumn())
}

func (d *documents) finish(ctx context.Context) (*Answer, error) {
	s := d.scope
	answer := &Answer{
		Scope: s, Title: d.title(), Labels: sourceHeadings(s.By), Columns: d.columns(),
		Proofs: []Proof{notTied("no report has these")},
	}
	rows := newBreakdown(d.mainColumn())
	if len(s.By) == 0 && s.Currency != ownCurrencies {
		rows.add(nil, s.Currency, amounts{countColumn: udecimal.Zero})
	}
	for _, sums := range []*documentSums{d.own, d.before} {
		if sums == nil {
			continue
		}
		if err := sums.addTo(ctx, rows, answer); err != nil {
			return nil, err
		}
	}
	if len(rows.rows) == 0 {
		answer.Notes = append(answer.Notes, "There are none.")
	}
	if totals := rows.totals(); d.areOneFamily() && len(totals.rows) < max(len(rows.rows), 2) && (len(totals.rows) == 1 || !s.Each) {
		if err := d.own.recount(totals); err != nil {
			return nil, err
		}
		answer.Summary = totals.written(Total, answer.Columns, d.complete)
	}
	if err := rows.keepLargest(s.Request.Limit); err != nil {
		return nil, err
	}
	if last := len(rows.rows) - 1; d.own.whole != nil && last >= 0 && rows.rows[last].labels[0].id == theRest {
		delete(rows.figures[rows.rows[last]], countColumn) // a document may be in several of the rows that it stands for
	}
	answer.Rows = rows.written(Item, answer.Columns, d.complete)
	answer.Notes = append(answer.Notes, d.notes()...)
	return answer, nil
}

func (d *documents) notes() (notes []string) {
	const mostStatuses = 10
	if !d.scope.uses(resolve.Status) {
		notes = append(notes, "Documents that await approval are left out.")
	}
	if d.areOrders() {
		notes = append(notes, orderAssumption+" Counted: "+cmp.Or(table.List(d.statuses, mostStatuses), "none")+".")
	}
	if d.isByLine() {
		notes = append(notes, "Amounts are before tax.")
	}
	if d.rates != nil && d.areOrders() {
		notes = append(notes, "Translated at this month's current rates.")
	} else if d.rates != nil {
		notes = append(notes, "Translated at each month's average rate.")
	}
	if d.scope.Company.Consolidated && slices.ContainsFunc(d.Chart.Accounts, func(a catalog.Account) bool { return a.Eliminate }) {
		notes = append(notes, "Intercompany documents are included.")
	}
	return notes
}
