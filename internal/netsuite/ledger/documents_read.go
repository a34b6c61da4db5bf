package ledger

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/table"
)

// documentSums is the documents of one window, as NetSuite adds them up.
type documentSums struct {
	*documents
	window Window
	// comparison is set if they are those that the answer's own are compared with.
	comparison Comparison
	// parts are the months, quarters or years to show, under the labels of the answer's own.
	parts  []Window
	labels []label

	read *read
	// whole counts each document once where the rows divide documents, and billed has what is billed of orders.
	whole, billed *read
}

func (d *documents) askDocuments(window Window, comparison Comparison) (*documentSums, error) {
	sums := &documentSums{documents: d, window: window, comparison: comparison}
	if err := sums.divide(); err != nil {
		return nil, err
	}
	sums.read = d.ask(sums.sumsQuery())
	if comparison != "" {
		return sums, nil
	}
	if len(only(d.scope.By, lineDimensions())) > 0 {
		q := sums.query("count of documents", nil)
		q.totals = []field{{"COUNT(DISTINCT t.id)", "document_count"}}
		sums.whole = d.ask(q)
	}
	if d.areOrders() && d.scope.Compare == "" {
		sums.billed = d.ask(sums.billedQuery())
	}
	return sums, nil
}

func (s *documentSums) divide() error {
	by := only(s.scope.By, periodDimensions())
	if len(by) == 0 {
		return nil
	}
	if s.comparison == Prior {
		return usagef("by %s already sets each beside the one before; compare with prior-year, or leave it out", by[0])
	}
	for at, part := range s.partsOf(s.scope.Window, by[0]) {
		shown := label{id: strconv.Itoa(at), name: part.Label, rank: 1 + at}
		if s.comparison != "" {
			var err error
			if part, err = s.comparedWindow(s.comparison, part); err != nil {
				continue // the calendar begins later, so nothing was posted then
			}
		}
		s.parts, s.labels = append(s.parts, part), append(s.labels, shown)
	}
	return nil
}

// query starts from the documents' lines. The lines of cost of sales that NetSuite adds to a sale are no part of its amount.
func (s *documentSums) query(purpose string, by []resolve.Dimension) query {
	var codes []string
	for _, t := range s.types {
		codes = append(codes, "'"+t.code+"'")
	}
	q := query{
		purpose: purpose, tables: []string{"transaction", "transactionline", "transactionaccountingline"},
		from:  resolve.LedgerLines,
		where: []string{"t.type IN (" + strings.Join(codes, ", ") + ")", oneOf("tal.accountingbook", []string{s.documentBook()}), "NVL(tl.iscogs, 'F') = 'F'"},
		keys:  []field{{"t.type", "type"}, {"t.posting", "posting"}},
	}
	if !s.scope.isUndated {
		q.where = append(q.where, s.windowCondition(s.window))
	}
	if !s.areOrders() {
		q.cuts = []cut{cutOn("NVL(t.postingperiod, 0)", periodIDs(s.periodsOver(s.window)))}
	}
	if s.hasSubsidiaries() {
		q.where = append(q.where, oneOf("tl.subsidiary", s.scope.memberIDs()))
		q.keys = append(q.keys, field{"tl.subsidiary", "subsidiary"})
		q.cuts = append(q.cuts, cutOn("tl.subsidiary", s.scope.memberIDs()))
	}
	if s.isByLine() {
		q.where = append(q.where, "tl.mainline = 'F'", "NVL(tl.taxline, 'F') = 'F'")
	}
	if accounts := s.scope.Accounts.Accounts; accounts != nil {
		q.where = append(q.where, oneOf("tal.account", accountIDs(accounts)))
	}
	q.where = append(q.where, s.statusCondition())
	for _, filter := range s.scope.Filters {
		if filter.Dimension != resolve.Status {
			q.where = append(q.where, condition(filter, s.column(filter.Dimension)))
		}
	}
	if s.isInOwnCurrency {
		q.selectKeys(sourceFields(resolve.Currency)...)
	}
	for _, dimension := range by {
		q.selectKeys(s.fields(dimension)...)
	}
	return q
}

// documentBook is the book that has the documents. An adjustment-only one has just journals.
func (s *documentSums) documentBook() string {
	books := s.booksOf(s.scope.Book)
	return books[len(books)-1]
}

// column takes the party from the header, since a line of a bill may name the customer that it is for.
func (*documentSums) column(dimension resolve.Dimension) string {
	if dimension == resolve.Customer || dimension == resolve.Vendor {
		return "t.entity"
	}
	return sourceColumn(dimension)
}

func (s *documentSums) fields(dimension resolve.Dimension) []field {
	switch dimension {
	case resolve.Customer, resolve.Vendor:
		return segmentFields(dimension, s.column(dimension))
	case resolve.Document:
		return append([]field{{"BUILTIN.DF(t.entity)", "party"}}, sourceFields(dimension)...)
	case resolve.Status:
		return []field{{statusOf(s.types), "status_place"}}
	case resolve.Month, resolve.Quarter, resolve.Year:
		var cases []string
		for at, part := range s.parts {
			cases = append(cases, fmt.Sprintf("WHEN %s THEN %d", s.windowCondition(part), at))
		}
		if cases != nil {
			return []field{{"CASE " + strings.Join(cases, " ") + " ELSE -1 END", "part"}}
		}
	}
	return sourceFields(dimension)
}

func (s *documentSums) statusCondition() string {
	if !s.scope.uses(resolve.Status) && !s.areOrders() {
		return "t.posting = 'T'"
	}
	var places []string
	for at, words := range statusWords() {
		name, _, _ := strings.Cut(words, "|")
		if s.scope.keeps(resolve.Status, name) && (name != unpostedStatus || s.scope.uses(resolve.Status)) {
			places = append(places, strconv.Itoa(at))
		}
	}
	return oneOf(statusOf(s.types), places)
}

func (s *documentSums) amountColumn() string {
	if s.isInOwnCurrency {
		return "tl.foreignamount"
	}
	return "tal.amount"
}

func (s *documentSums) sumsQuery() query {
	const isItem = "tl.mainline = 'F' AND NVL(tl.taxline, 'F') = 'F'"
	q := s.query("documents", s.scope.By)
	s.keepPeriodsApart(&q)
	sum := func(condition, amount string) string {
		return fmt.Sprintf("SUM(CASE WHEN %s THEN %s ELSE 0 END)", condition, amount)
	}
	q.totals = []field{
		{"COUNT(DISTINCT t.id)", "document_count"}, {sum(isItem, "tl.quantity"), "units"}, {sum(isItem, s.amountColumn()), "net_total"},
	}
	if s.areOrders() {
		q.selectKeys(field{shownStatus, "status_name"})
		isOpen := statusOf(s.types) + " <> 1 AND NVL(tl.isclosed, 'F') = 'F'"
		q.totals = append(q.totals, field{sum(isItem+" AND "+isOpen, s.amountColumn()), "open_total"})
	}
	if s.isByLine() {
		return q
	}
	q.totals = append(q.totals, field{sum("tl.mainline = 'F' AND tl.taxline = 'T'", s.amountColumn()), "tax_total"})
	switch {
	case s.areOrders():
	case s.isInOwnCurrency:
		q.totals = append(q.totals, field{sum("tl.id = 0", "NVL(t.foreignamountunpaid, 0) + NVL(t.foreignpaymentamountunused, 0)"), "open_total"})
	default:
		q.totals = append(q.totals, field{"SUM(NVL(tal.amountunpaid, 0) + NVL(tal.paymentamountunused, 0))", "open_total"})
	}
	return q
}

func (s *documentSums) keepPeriodsApart(q *query) {
	if s.needsRates(s.scope) && !s.scope.Each && !s.isInOwnCurrency && !s.areOrders() {
		q.selectKeys(field{"t.postingperiod", "postingperiod"})
	}
}

// billedQuery adds up what is already billed of the lines that are still open, at the order's own rate.
func (s *documentSums) billedQuery() query {
	q := s.query("billed part of open orders", s.scope.By)
	q.selectKeys(sourceFields(resolve.Currency)...)
	q.tables = append(q.tables, "nexttransactionlinelink")
	q.from += " JOIN nexttransactionlinelink k ON k.previousdoc = tl.transaction AND k.previousline = tl.id"
	q.where = append(q.where, "k.linktype = 'OrdBill'", statusOf(s.types)+" <> 1", "NVL(tl.isclosed, 'F') = 'F'", "tl.mainline = 'F'", "NVL(tl.taxline, 'F') = 'F'")
	q.totals = []field{{"SUM(ROUND(" + s.amountColumn() + " * ABS(k.foreignamount / NULLIF(tl.foreignamount, 0)), 2))", "open_total"}}
	return q
}

// ratePeriod is the period whose rate translates a row. A document that has not posted may have none of its own.
func (s *documentSums) ratePeriod(row record) string {
	today := s.today().reportedPeriod()
	if periods := s.postingPeriods(); today == "" && len(periods) > 0 {
		today = periods[len(periods)-1].ID
	}
	return cmp.Or(row.text("postingperiod"), today)
}

func (s *documentSums) addTo(ctx context.Context, rows *breakdown, answer *Answer) error {
	if s.read.err != nil {
		return s.read.err
	}
	var periods []string
	for row := range s.read.records {
		periods = append(periods, s.ratePeriod(row))
	}
	translator, err := s.translatorFor(ctx, s.scope, s.rates, periods)
	if err != nil {
		return err
	}
	answer.restsOn(s.read, s.whole, s.billed)
	if len(s.scope.By) == 1 && s.comparison == "" && s.scope.Currency != ownCurrencies {
		for _, shown := range s.labels {
			rows.add([]label{shown}, s.scope.Currency, amounts{countColumn: udecimal.Zero}) // a month with none is a row all the same
		}
	}
	for row := range s.read.records {
		figures, err := s.figuresOf(row, translator)
		if err != nil {
			return err
		}
		rows.add(s.labelsOf(row), s.currencyOfRow(row), figures)
		if s.areOrders() {
			s.statuses = table.AppendNew(s.statuses, shortName(row.text("status_name")))
		}
	}
	if s.billed != nil {
		if err := s.takeOffBilled(rows, translator); err != nil {
			answer.Cautions = append(answer.Cautions, "What is unbilled is not known: "+err.Error())
			for _, figures := range rows.figures {
				delete(figures, unbilledColumn)
			}
		}
	}
	answer.Cautions = table.AppendNew(answer.Cautions, s.unsetRates(translator)...)
	return nil
}

func (s *documentSums) takeOffBilled(rows *breakdown, translator *translator) error {
	for row := range s.billed.records {
		figures, err := s.figuresOf(row, translator)
		if err != nil {
			return err
		}
		rows.add(s.labelsOf(row), s.currencyOfRow(row), amounts{unbilledColumn: figures[unbilledColumn].Neg()})
	}
	return s.billed.err
}

func (s *documentSums) currencyOfRow(row record) string {
	if s.isInOwnCurrency {
		return s.currencyCode(labelOf(row, resolve.Currency).name)
	}
	return s.currencyOf(s.scope, row.text("subsidiary"))
}

func (s *documentSums) labelsOf(row record) []label {
	return s.sourceLabels(row, s.scope.By, func(dimension resolve.Dimension) label {
		if dimension == resolve.Status {
			at := min(max(row.count("status_place"), 0), len(statusWords())-1)
			name, _, _ := strings.Cut(statusWords()[at], "|")
			return label{id: name, name: name, rank: 1 + at}
		}
		if at := row.count("part"); at >= 0 && at < len(s.labels) {
			return s.labels[at]
		}
		return label{id: "other", name: "(other periods)", rank: 1 + len(s.labels)}
	})
}

// figuresOf gives a row's sums their sign, and the answer's currency.
func (s *documentSums) figuresOf(row record, translator *translator) (amounts, error) {
	t := documentTypeOf(row.text("type"))
	rate, open := catalog.AverageRate, openColumn
	if s.areOrders() {
		rate, open = catalog.CurrentRate, unbilledColumn
	}
	figures := amounts{countColumn: udecimal.MustFromInt64(int64(row.count("document_count")), 0)}
	for name, column := range map[string]string{quantityColumn: "units", s.mainColumn(): "net_total", taxColumn: "tax_total", open: "open_total"} {
		figure, err := row.money(column)
		if err != nil {
			return nil, err
		}
		if name != openColumn {
			figure = t.lines.of(figure)
		}
		if s.isNegative(t) {
			figure = figure.Neg()
		}
		if name != quantityColumn {
			figure = translator.convert(figure, row.text("subsidiary"), s.ratePeriod(row), rate)
		}
		figures[name] = figure
	}
	if s.comparison != "" {
		return amounts{s.comparison.comparedColumn(): figures[s.mainColumn()], countColumn: udecimal.Zero}, nil
	}
	return figures, nil
}

// recount mends the totals' counts, where a document is in several rows.
func (s *documentSums) recount(totals *breakdown) error {
	if s.whole == nil {
		return nil
	}
	counts := map[string]int64{}
	for row := range s.whole.records {
		counts[s.currencyOfRow(row)] += int64(row.count("document_count"))
	}
	for _, total := range totals.rows {
		totals.figures[total][countColumn] = udecimal.MustFromInt64(counts[total.currency], 0)
	}
	return s.whole.err
}
