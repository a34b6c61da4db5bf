package ledger

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// bucket is a band of ages.
type bucket struct {
	column string
	// words are its name, then what else it is called.
	words string
}

const (
	daysPerBucket = 30
	dueDate       = "NVL(t.duedate, t.trandate)"
	revaluation   = "FxReval"
)

func buckets() []bucket {
	const late = "|overdue|past due|late|over 0"
	return []bucket{
		{"current", "current|not due|not yet due|not overdue"},
		{"days_1_30", "1-30|1 to 30" + late},
		{"days_31_60", "31-60|31 to 60|over 30|30+|31+" + late},
		{"days_61_90", "61-90|61 to 90|over 30|30+|31+|over 60|60+|61+" + late},
		{"over_90", "over 90|90+|91+|over 30|30+|31+|over 60|60+|61+" + late},
	}
}

func (b bucket) name() string {
	name, _, _ := strings.Cut(b.words, "|")
	return name
}

func bucketWords() (values []string) {
	for _, b := range buckets() {
		values = append(values, b.words+"|"+b.column+"|"+strings.ReplaceAll(b.words, "|", " days|")+" days")
	}
	return values
}

// bucketOf is the expression that gives an item's place among the buckets on a day.
func bucketOf(agedFrom string, day time.Time) string {
	last := len(buckets()) - 1
	var expression strings.Builder
	expression.WriteString("CASE")
	for at := range last {
		fmt.Fprintf(&expression, " WHEN %s >= %s THEN %d", agedFrom, sqlDay(day.AddDate(0, 0, -at*daysPerBucket)), at)
	}
	return fmt.Sprintf("%s ELSE %d END", expression.String(), last)
}

// openItems is what was open at the end of a day. NetSuite keeps only today's open
// amounts, so to those it adds back each settlement whose other document is dated later.
type openItems struct {
	*aging
	of Scope
	// today has the open amounts, and later the settlements, from either of their ends.
	today *read
	later []*read

	items      []openItem
	translator *translator
}

// openItem is a row of a read: the items of one subsidiary, account, bucket and group. A debt is positive.
type openItem struct {
	subsidiary, account, period string
	labels                      []label
	bucket, count               int
	// amount is in the subsidiary's currency, translated in the company's, and foreign in the documents'.
	amount, translated, foreign udecimal.Decimal
}

func (a *aging) askOpenItems(s Scope) *openItems {
	const open = "(NVL(tal.amountunpaid, 0) - NVL(tal.paymentamountunused, 0))"
	o := &openItems{aging: a, of: s}
	q := o.query("open items")
	// The read is all that is open today, with what is dated after the day set apart.
	q.where = append(q.where, open+" <> 0")
	q.selectKeys(field{"CASE WHEN t.trandate > " + sqlDay(s.Window.To) + " THEN 1 ELSE 0 END", "is_later"})
	q.totals = []field{{"SUM" + open, "total"}, {"COUNT(*)", "line_count"}}
	if o.wantsForeign() {
		// Only an invoice or a bill keeps its open amount in its own currency. Others get their share of the line's.
		share := "ROUND(tl.foreignamount * " + open + " / NULLIF(tal.amount, 0), 2)"
		q.totals = append(q.totals, field{"SUM(CASE WHEN tl.id = 0 AND t.foreignamountunpaid > 0 THEN t.foreignamountunpaid ELSE " + share + " END)", "foreign_total"})
	}
	o.today = a.ask(q)
	o.later = []*read{a.ask(o.laterQuery("previous", "next")), a.ask(o.laterQuery("next", "previous"))}
	return o
}

func (o *openItems) wantsForeign() bool {
	return o.of.uses(resolve.Currency) && o.showsDocumentAmount()
}

func (o *openItems) reads() []*read { return append([]*read{o.today}, o.later...) }

// controlLines starts a query on the lines of the control accounts.
func (a *aging) controlLines(purpose string, s Scope) query {
	accounts := accountIDs(a.accountsOf(s))
	q := a.postings(purpose, s.memberIDs(), a.booksOf(s.Book), nil, nil)
	q.joinLines()
	q.where = append(q.where, oneOf("tal.account", accounts))
	if a.hasSubsidiaries() {
		q.keys = append(q.keys, field{"tl.subsidiary", "subsidiary"})
	}
	q.keys = append(q.keys, field{"tal.accountingbook", "accountingbook"}, field{"tal.account", "account"})
	if slices.ContainsFunc(a.accountsOf(s), func(account catalog.Account) bool { return rateTypeOf(account) != catalog.CurrentRate }) && a.needsRates(s) {
		q.keys = append(q.keys, field{"t.postingperiod", "postingperiod"})
	}
	q.cuts = a.ledgerCuts(a.upTo(s.Window), s.memberIDs(), accounts)
	return q
}

func (o *openItems) query(purpose string) query {
	q := o.controlLines(purpose, o.of)
	q.where = append(q.where, "t.type <> '"+revaluation+"'")
	q.selectKeys(field{bucketOf(o.agedFrom, o.of.Window.To), "bucket"})
	for _, dimension := range o.of.By {
		q.selectKeys(sourceFields(dimension)...)
	}
	for _, filter := range o.of.Filters {
		switch filter.Dimension {
		case resolve.Bucket:
		case resolve.Type:
			q.selectKeys(sourceFields(resolve.Type)...)
		default:
			q.where = append(q.where, condition(filter, sourceColumn(filter.Dimension)))
		}
	}
	if o.wantsForeign() {
		q.selectKeys(sourceFields(resolve.Currency)...)
	}
	return q
}

// laterQuery adds up the settlements of the lines at one end of a link, where the document at the other is dated after the day.
func (o *openItems) laterQuery(own, other string) query {
	const links = "nexttransactionaccountinglinelink"
	q := o.query("later settlements")
	q.tables = append(q.tables, links)
	q.from += fmt.Sprintf(" JOIN %[1]s k ON k.%[2]sdoc = tal.transaction AND k.%[2]sline = tal.transactionline AND k.accountingbook = tal.accountingbook"+
		" JOIN transaction other ON other.id = k.%[3]sdoc", links, own, other)
	q.where = append(q.where, "k.linktype = 'Payment'", "t.trandate <= "+sqlDay(o.of.Window.To), "other.trandate > "+sqlDay(o.of.Window.To))
	isDebt := "tal.amount > 0"
	if o.owed == credit {
		isDebt = "tal.amount < 0"
	}
	signed := func(column string) string {
		return fmt.Sprintf("SUM(CASE WHEN %s THEN ABS(%s) ELSE -ABS(%[2]s) END)", isDebt, column)
	}
	q.totals = []field{{signed("k.amount"), "total"}, {"COUNT(*)", "line_count"}}
	if o.wantsForeign() {
		q.totals = append(q.totals, field{signed("k.foreignamount"), "foreign_total"})
	}
	return q
}

func (o *openItems) load(ctx context.Context) error {
	if o.items != nil {
		return nil
	}
	if err := o.fetch(ctx); err != nil { // a role that lacks a table has made no batch yet
		return err
	}
	for _, read := range o.reads() {
		if read.err != nil && (read == o.today || !o.hasNothingAfter(o.of.Window.To)) {
			o.items = nil
			return read.err
		}
		for row := range read.records {
			if err := o.decode(row); err != nil {
				o.items = nil
				return err
			}
		}
	}
	return nil
}

func (o *openItems) decode(row record) (err error) {
	all := buckets()
	item := openItem{
		subsidiary: row.text("subsidiary"), account: row.text("account"), period: row.text("postingperiod"),
		bucket: min(max(row.count("bucket"), 0), len(all)-1), count: row.count("line_count"),
	}
	name := all[item.bucket].name()
	if row.count("is_later") == 1 || !o.of.keeps(resolve.Bucket, name) || !o.of.keeps(resolve.Type, row.text("type")) {
		return nil
	}
	item.labels = o.sourceLabels(row, o.of.By, func(resolve.Dimension) label {
		return label{id: strconv.Itoa(item.bucket), name: name, rank: 1 + item.bucket}
	})
	if item.amount, err = row.money("total"); err != nil {
		return err
	}
	item.foreign, err = row.money("foreign_total")
	o.items = append(o.items, item)
	return err
}

// ratePeriod is the period whose rate translates an account's lines of a posting period.
func (o *openItems) ratePeriod(account, posted string) string {
	if rateTypeOf(o.accounts[account]) == catalog.CurrentRate {
		return o.of.Window.reportedPeriod()
	}
	return posted
}

func (o *openItems) translate(ctx context.Context) (err error) {
	periods := []string{o.of.Window.reportedPeriod()}
	for _, item := range o.items {
		periods = append(periods, o.ratePeriod(item.account, item.period))
	}
	if o.translator, err = o.translatorFor(ctx, o.of, o.rates, periods); err != nil {
		return err
	}
	for i, item := range o.items {
		o.items[i].translated = o.convert(item.amount, item.subsidiary, item.account, item.period)
	}
	return nil
}

func (o *openItems) convert(amount udecimal.Decimal, subsidiary, account, posted string) udecimal.Decimal {
	return o.translator.convert(amount, subsidiary, o.ratePeriod(account, posted), rateTypeOf(o.accounts[account]))
}

// addTo adds the items to a column. Only the answer's own amount is also shown by age and in its documents' currency.
func (o *openItems) addTo(rows *breakdown, column string) {
	for _, item := range o.items {
		amount := item.translated
		if o.of.Each {
			amount = item.amount
		}
		figures := amounts{column: amount}
		if column == amountColumn && o.showsBuckets() {
			figures[buckets()[item.bucket].column] = amount
		}
		if column == amountColumn && o.wantsForeign() {
			figures[documentAmountColumn] = item.foreign
		}
		rows.add(item.labels, o.currencyOf(o.of, item.subsidiary), figures)
	}
}

// total returns the translated sum, and how many amounts were rounded on the way to it.
func (o *openItems) total() (sum udecimal.Decimal, count int) {
	for _, item := range o.items {
		sum, count = sum.Add(item.translated), count+item.count
	}
	return sum, count
}
