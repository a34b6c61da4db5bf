package answers

import (
	"slices"
	"strings"
	"time"

	"nsx/internal/demo/company"
)

func questions() []question {
	return slices.Concat(receivables(), payables(), revenue(), expenses(), cash(), budgets(),
		subsidiaries(), currencies(), accountingBooks(), periods(), reports(), searches())
}

// question is something that a controller asks, with one figure for an answer.
type question struct {
	id, text string
	// truth works the figure out from the generator's data, without SQL.
	truth func(books) figure
	right way
	wrong []slip
}

// way is how an agent goes about a question: its calls, and how it gets one figure from their rows.
type way struct {
	calls []call
	// onePage is set if the agent does not ask for further pages.
	onePage bool
	take    take
}

// call is a tool with its arguments as JSON. A query's text is apart, to keep it readable.
type call struct{ tool, query, args string }

func query(text string) call { return queryWith(text, `{}`) }

func queryWith(text, args string) call { return call{"ns_runCustomSuiteQL", text, args} }
func report(args string) call          { return call{tool: "ns_runReport", args: args} }
func search(args string) call          { return call{tool: "ns_runSavedSearch", args: args} }
func record(args string) call          { return call{tool: "ns_getRecord", args: args} }

func ask(t take, calls ...call) way { return way{calls: calls, take: t} }

func (w way) withoutPaging() way {
	w.onePage = true
	return w
}

// method is what an agent does with the rows that it keeps.
type method int

const (
	reading   method = iota // takes the first
	adding                  // through nsx, with agg
	addingSQL               // through nsx, with sql
	averaging
)

// take picks rows by conditions of the form column=value, and makes a figure of some columns.
type take struct {
	method  method
	columns []string
	where   []string
	// otherwise is the column that the agent settles for if the one it expects is not there.
	otherwise string
}

func read(column string, where ...string) take     { return takeOf(reading, column, where) }
func add(column string, where ...string) take      { return takeOf(adding, column, where) }
func addInSQL(column string, where ...string) take { return takeOf(addingSQL, column, where) }
func average(column string, where ...string) take  { return takeOf(averaging, column, where) }

// takeOf reads "a + b" as two columns.
func takeOf(m method, columns string, where []string) take {
	return take{method: m, columns: strings.Split(columns, " + "), where: where}
}

func (t take) orElse(column string) take {
	t.otherwise = column
	return t
}

// slip is a wrong way: a way of its own, or the right one with a change.
type slip struct {
	what string
	way  way
	// swap lists pairs of a text in the right way's calls and what replaces it.
	swap []string
	take take

	// rule, or else says, is what nsx must say for the fault to count as named.
	rule, says string
	// trap is the documented trap that the slip falls into, if any.
	trap trap
	// unseen is why no checker can catch the slip, if none can.
	unseen string
}

func swap(pairs ...string) []string { return pairs }

func (s slip) from(right way) way {
	w := right
	if s.way.calls != nil {
		w = s.way
	}
	if s.take.columns != nil {
		w.take = s.take
	}
	w.calls = slices.Clone(w.calls)
	replacer := strings.NewReplacer(s.swap...)
	for i, c := range w.calls {
		w.calls[i].query, w.calls[i].args = replacer.Replace(c.query), replacer.Replace(c.args)
	}
	return w
}

func (s slip) isNamedIn(said string) bool {
	if s.rule != "" {
		return slices.Contains(strings.FieldsFunc(said, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') }), s.rule)
	}
	return s.says != "" && strings.Contains(said, s.says)
}

// trap is a way in which the connector, or a total of its rows, is known to go wrong without an error.
type trap int

const (
	rownumCutsFirst trap = iota + 1
	offsetIgnored
	noApprovals
	swappedTypeCodes
	fieldsLeftOut
	rangeIgnored
	bookIgnored
	reportFilterIgnored
	metadataGaps

	mixedCurrencies
	severalSubsidiaries
	headerOnLines
	mainAndItemLines
	joinFanOut
	reportRows
	idsAndRates
	partialResult
	severalBooks
	endOfTraps
)

// The names of the company's data, for truths that fit a line.
type (
	cents = company.Cents
	doc   = *company.Transaction
	line  = *company.Line
)

// books adds up the generator's data.
type books struct{ *company.Company }

// posted returns debits less credits, in base currency, of a book's lines.
func (b books) posted(book int, keep func(doc, line) bool) (total cents) {
	for t, l := range b.Posted(book) {
		if keep(t, l) {
			total += l.Base
		}
	}
	return total
}

func (b books) ledger(keep func(doc, line) bool) cents { return b.posted(company.PrimaryBook, keep) }

// consolidated is [books.ledger] in US dollars, each line at the rate of a day.
func (b books) consolidated(keep func(doc, line) bool, day func(doc) time.Time) (total cents) {
	for t, l := range b.Posted(company.PrimaryBook) {
		if keep(t, l) {
			total += b.Rate(b.BaseCurrency(t.Subsidiary), company.USD, day(t)).Convert(l.Base)
		}
	}
	return total
}

func (b books) docs(kind company.Type, keep func(doc) bool) []doc {
	return slices.DeleteFunc(slices.Clone(b.Transactions), func(t doc) bool { return t.Type != kind || !keep(t) })
}

func (b books) is(l line, accountType string) bool {
	return company.Find(b.Accounts, l.Account).Type == accountType
}

// budgeted returns a subsidiary's plan for some accounts over some months of 2026.
func (b books) budgeted(subsidiary int, from, to time.Month, keep func(*company.Account) bool) (total cents) {
	for _, budget := range b.Budgets {
		for _, month := range budget.Months {
			if budget.Subsidiary == subsidiary && keep(company.Find(b.Accounts, budget.Account)) && within(company.Find(b.Periods, month.Period).Start, from, to) {
				total += month.Amount
			}
		}
	}
	return total
}

func sum(docs []doc, amount func(doc) cents) (total cents) {
	for _, t := range docs {
		total += amount(t)
	}
	return total
}

// within reports whether a day is in some months of 2026.
func within(day time.Time, from, to time.Month) bool {
	return day.Year() == 2026 && day.Month() >= from && day.Month() <= to
}

func in2026(t doc) bool     { return t.Date.Year() == 2026 }
func inQ4(t doc) bool       { return within(t.Date, time.October, time.December) }
func inNovember(t doc) bool { return within(t.Date, time.November, time.November) }
func inDecember(t doc) bool { return within(t.Date, time.December, time.December) }

// Parts that many queries share.
const (
	withLines = `transaction t JOIN transactionline tl ON tl.transaction = t.id`
	ledger    = withLines + `
		JOIN transactionaccountingline tal ON tal.transaction = tl.transaction AND tal.transactionline = tl.id
		JOIN account a ON a.id = tal.account`

	year2026 = `t.trandate BETWEEN TO_DATE('2026-01-01', 'YYYY-MM-DD') AND TO_DATE('2026-12-31', 'YYYY-MM-DD')`
	quarter4 = `t.trandate BETWEEN TO_DATE('2026-10-01', 'YYYY-MM-DD') AND TO_DATE('2026-12-31', 'YYYY-MM-DD')`
	november = `t.trandate BETWEEN TO_DATE('2026-11-01', 'YYYY-MM-DD') AND TO_DATE('2026-11-30', 'YYYY-MM-DD')`
	december = `t.trandate BETWEEN TO_DATE('2026-12-01', 'YYYY-MM-DD') AND TO_DATE('2026-12-31', 'YYYY-MM-DD')`
)
