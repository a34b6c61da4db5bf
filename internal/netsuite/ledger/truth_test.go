package ledger_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/ledger"
)

var (
	seeds     = flag.Int("seeds", 1, "how many seeds of each company the property test takes")
	questions = flag.Int("questions", 14, "how many random questions it asks of each")
)

// question is a random request, with what it means in the company's own terms.
type question struct {
	ledger.Request
	c *company.Company
	// The span is these periods or, if there are none, these days.
	periods      []*company.Period
	from, to     time.Time
	parent       int
	consolidated bool
	each         bool
	book         int
	types        []string
	department   int
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomQuestion(random *rand.Rand, c *company.Company, view string) question {
	q := question{Request: ledger.Request{View: view}, c: c, parent: company.Root, book: company.PrimaryBook}
	q.pickSpan(random)
	groupings := []string{"", "", "month", "account", "department", "class", "customer", "vendor", "item", "currency"}
	if view != "activity" && view != "balance" {
		groupings = []string{"", "", "month", "department"}
	} else {
		q.types = pick(random, []string{"Income"}, []string{"Expense"}, []string{"COGS", "Expense"}, []string{"Bank"}, []string{"AcctRec", "Bank"}, []string{"AcctPay"})
		q.Accounts = q.types
	}
	if c.OneWorld {
		groupings = append(groupings, "subsidiary")
		if q.consolidated = random.IntN(2) == 0; q.consolidated {
			q.parent = pick(random, c.Views...).Parent
			q.Subsidiary = strconv.Itoa(q.parent) + " consolidated"
		} else {
			q.parent = pick(random, c.Subsidiaries...).ID
			q.Subsidiary = strconv.Itoa(q.parent)
		}
	}
	if by := pick(random, groupings...); by != "" {
		q.By = []string{by}
		if q.each = by == "subsidiary" && random.IntN(2) == 0; q.each {
			q.Subsidiary, q.parent, q.consolidated = "", company.Root, true
		}
	}
	if random.IntN(3) == 0 {
		q.book = pick(random, c.Books...).ID
		q.Book = strconv.Itoa(q.book)
	}
	if q.types != nil && random.IntN(5) == 0 {
		q.department = pick(random, c.Departments...).ID
		q.Where = "department!=" + company.Find(c.Departments, q.department).Name
	}
	return q
}

func (q *question) pickSpan(random *rand.Rand) {
	months := slices.DeleteFunc(q.c.Months(), func(p *company.Period) bool { return p.Start.Year() < company.FirstYear || p.Start.After(q.c.Today) })
	last := random.IntN(len(months))
	first := max(last-random.IntN(4), 0)
	q.from, q.to = months[first].Start, months[last].End
	if random.IntN(4) == 0 {
		q.to = q.to.AddDate(0, 0, -1-random.IntN(20))
		q.Period = q.from.Format(time.DateOnly) + ".." + q.to.Format(time.DateOnly)
		return
	}
	q.Period = q.from.Format("2006-01") + ".." + q.to.Format("2006-01")
	q.periods = slices.DeleteFunc(postingPeriods(q.c), func(p *company.Period) bool {
		return p.Start.Before(q.from) || p.End.After(q.to) || p.Adjust && p.End.Equal(q.to)
	})
}

func postingPeriods(c *company.Company) []*company.Period {
	periods := slices.DeleteFunc(slices.Clone(c.Periods), func(p *company.Period) bool { return p.Span != company.Month })
	slices.SortFunc(periods, func(a, b *company.Period) int { return a.Start.Compare(b.Start) })
	return periods
}

// end is where a column of an answer stops: a period or, if ByDate, a day in it.
type end struct {
	period *company.Period
	day    time.Time
}

func (q *question) ends() (ends []end) {
	periods := q.periods
	if periods == nil {
		periods = slices.DeleteFunc(q.c.Months(), func(p *company.Period) bool { return p.End.Before(q.from) || p.Start.After(q.to) })
	}
	for _, period := range periods {
		ends = append(ends, end{period, slices.MinFunc([]time.Time{period.End, q.to}, time.Time.Compare)})
	}
	return ends
}

// when is the day that places a transaction: its date, or the start of its posting period.
func (q *question) when(t *company.Transaction) time.Time {
	if q.periods == nil {
		return t.Date
	}
	return company.Find(q.c.Periods, t.Period).Start
}

func (q *question) reaches(t *company.Transaction, e end) bool {
	if q.periods == nil {
		return !t.Date.After(e.day)
	}
	return !q.when(t).After(e.period.Start)
}

// truth is the expected figures, debit minus credit, each with the number of its lines that were translated.
type truth struct {
	cents      map[[2]string]company.Cents
	translated map[[2]string]int
}

func (tr truth) add(group, line string, amount company.Cents, isTranslated bool) {
	tr.cents[[2]string{group, line}] += amount
	if isTranslated {
		tr.translated[[2]string{group, line}]++
	}
}

func (q *question) groupOf(t *company.Transaction, line *company.Line, e end) string {
	named := func(list string, id int) string {
		if id == 0 {
			return "(none)"
		}
		return q.c.NameOf(list, id)
	}
	party := func(list []*company.Entity) string {
		if entity := company.Find(list, cmp.Or(line.Entity, t.Entity)); entity != nil {
			return entity.Name
		}
		return "(none)"
	}
	switch strings.Join(q.By, "") {
	case "month":
		return e.period.Name
	case "department":
		return named("department", line.Department)
	case "class":
		return named("classification", line.Class)
	case "item":
		return named("item", line.Item)
	case "currency":
		return named("currency", t.Currency)
	case "subsidiary":
		return named("subsidiary", line.Subsidiary)
	case "customer":
		return party(q.c.Customers)
	case "vendor":
		return party(q.c.Vendors)
	}
	return ""
}

// truth adds up the company's lines one by one. A list has one line, "", unless it goes by account.
func (q *question) truth() truth {
	tr := truth{map[[2]string]company.Cents{}, map[[2]string]int{}}
	isBalance := q.View != "activity" && q.View != "income-statement"
	ends := q.ends()
	last := ends[len(ends)-1]
	if !slices.Contains(q.By, "month") {
		ends = []end{last}
	}
	for t, line := range q.c.Posted(q.book) {
		first := slices.IndexFunc(ends, func(e end) bool { return q.reaches(t, e) })
		switch {
		case first < 0 || !q.covers(line):
		case isBalance:
			for _, e := range ends[first:] {
				q.addToBalance(tr, t, line, e)
			}
		case !q.when(t).Before(q.from):
			q.addLine(tr, t, line, q.groupOf(t, line, ends[first]), last, false)
		}
	}
	return tr
}

func (q *question) covers(line *company.Line) bool {
	isMember := line.Subsidiary == q.parent || q.consolidated && q.c.Within(line.Subsidiary, q.parent)
	isChosen := q.types == nil || slices.Contains(q.types, company.Find(q.c.Accounts, line.Account).Type)
	return isMember && isChosen && (q.department == 0 || line.Department != q.department)
}

func (q *question) addLine(tr truth, t *company.Transaction, line *company.Line, group string, reported end, isEarlierYear bool) (amount company.Cents, isTranslated bool) {
	amount, isTranslated = line.Base, !q.each && q.c.BaseCurrency(line.Subsidiary) != q.c.BaseCurrency(q.parent)
	if isTranslated {
		amount = q.c.Translate(t, line, q.parent, reported.period.ID, q.book)
	}
	if name := q.lineOf(company.Find(q.c.Accounts, line.Account), isEarlierYear); name != "-" {
		tr.add(group, name, amount, isTranslated)
	}
	return amount, isTranslated
}

// addToBalance also gives a statement's translation adjustment what the line's own rate leaves over.
func (q *question) addToBalance(tr truth, t *company.Transaction, line *company.Line, e end) {
	group := q.groupOf(t, line, e)
	amount, isTranslated := q.addLine(tr, t, line, group, e, q.when(t).Before(q.c.YearStart(e.day)))
	if q.types == nil && isTranslated {
		current := q.c.ConsolidatedRate(company.RateKey{From: line.Subsidiary, To: q.parent, Period: e.period.ID, Book: q.book}, company.Current)
		tr.add(group, q.special(company.SpecialTranslation, "translation-adjustment"), current.Convert(line.Base)-amount, true)
	}
}

// lineOf is the id of the account that shows a posting, or "-" if none does.
func (q *question) lineOf(account *company.Account, isEarlierYear bool) string {
	isProfit := account.OnIncomeStatement()
	switch {
	case q.types != nil && isProfit && isEarlierYear, q.View == "income-statement" && !isProfit:
		return "-"
	case q.types != nil && !slices.Contains(q.By, "account"):
		return ""
	case isProfit && isEarlierYear:
		return q.special(company.SpecialRetainedEarnings, "retained-earnings")
	case isProfit && q.View == "balance-sheet":
		return "net-income"
	}
	return strconv.Itoa(account.ID)
}

func (q *question) special(mark, otherwise string) string {
	for _, account := range q.c.Accounts {
		if account.Special == mark {
			return strconv.Itoa(account.ID)
		}
	}
	return otherwise
}

// figures reads an answer back into debits minus credits.
func (q *question) figures(answer *ledger.Answer) map[[2]string]company.Cents {
	figures := map[[2]string]company.Cents{}
	for _, row := range answer.Rows {
		for i, column := range answer.Columns {
			if row.Kind != ledger.Item || slices.Contains([]string{"opening", "movement", "translation", "other", "total"}, column.Name) {
				continue
			}
			group := ""
			if q.types == nil && len(q.By) > 0 && column.Name != "debit" && column.Name != "credit" {
				group = strings.TrimSuffix(column.Name, " ("+column.Currency+")")
			} else if q.types != nil && len(q.By) > 0 && row.Account == "" {
				group = row.Labels[0]
			}
			cents, _ := row.Cells[i].Number.Mul64(100).Int64()
			if column.Name == "credit" || q.View != "trial-balance" && q.isCredit(row.Account) {
				cents = -cents
			}
			figures[[2]string{group, row.Account}] += company.Cents(cents)
		}
	}
	return figures
}

func (q *question) isCredit(id string) bool {
	kind := "Equity"
	if number, err := strconv.Atoi(id); err == nil {
		kind = company.Find(q.c.Accounts, number).Type
	} else if id == "" {
		kind = q.types[0]
	}
	return slices.Contains([]string{"AcctPay", "CredCard", "OthCurrLiab", "LongTermLiab", "DeferRevenue", "Equity", "Income", "OthIncome"}, kind)
}

func (q *question) check(t *testing.T, answer *ledger.Answer) {
	t.Helper()
	want, got := q.truth(), q.figures(answer)
	if len(q.By) > 0 && q.View == "trial-balance" && answer.Columns[0].Name == "debit" { // its one group has no heading
		for key, cents := range want.cents {
			if key[0] != "" && cents != 0 {
				got[key] = got[[2]string{"", key[1]}]
				delete(got, [2]string{"", key[1]})
			}
		}
	}
	for key := range got {
		want.cents[key] += 0
	}
	for key, cents := range want.cents {
		if rounding := company.Cents(math.Ceil(3 * math.Sqrt(float64(want.translated[key])))); (got[key] - cents).Abs() > rounding {
			t.Fatalf("%+v: %q is %s, want %s within %s\n%s", q.Request, key, got[key], cents, rounding, text(answer))
		}
	}
	isTranslatedMovement := q.View == "activity" && q.consolidated && !slices.Contains([]string{"Income", "Expense", "COGS"}, q.types[0])
	mustTie := q.book == company.PrimaryBook && q.department == 0 && !isTranslatedMovement
	if verdict := answer.Verdict(); verdict == ledger.Differs || mustTie && verdict != ledger.Tied {
		t.Fatalf("%+v: %s\n%s", q.Request, verdict, text(answer))
	}
	if strings.Contains(text(answer), "not zero") {
		t.Fatalf("%+v: whole books are said not to balance\n%s", q.Request, text(answer))
	}
}

func TestFiguresEqualTheCompanysOwn(t *testing.T) {
	views := []string{"activity", "balance", "income-statement", "activity", "balance-sheet", "balance", "trial-balance"}
	for _, name := range company.Names() {
		for seed := range uint64(*seeds) {
			t.Run(fmt.Sprint(name, seed+2), func(t *testing.T) {
				t.Parallel()
				r := newRig(t, name, seed+2)
				random := rand.New(rand.NewPCG(seed, uint64(len(name))))
				for i := range *questions {
					q := randomQuestion(random, r.company, views[i%len(views)])
					q.check(t, r.answer(q.Request))
				}
			})
		}
	}
}
