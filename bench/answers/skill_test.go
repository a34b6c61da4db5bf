package answers

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
)

// figures has an amount for each key, whose cells are joined by |.
type figures map[string]cents

func (f figures) add(amount cents, key ...any) {
	var cells []string
	for _, cell := range key {
		if cell == 0 {
			cell = "" // an id of 0 is NULL
		}
		cells = append(cells, fmt.Sprint(cell))
	}
	f[strings.Join(cells, "|")] += amount
}

// taught is what one of the skill's queries must give, worked out without SQL.
type taught struct {
	keys, amount string
	truth        func(*company.Company, figures)
}

// overLedger adds up the lines of one type of account in the primary book.
func overLedger(accountType string, add func(*company.Company, figures, doc, *company.Line)) func(*company.Company, figures) {
	return func(c *company.Company, f figures) {
		for t, l := range c.Posted(company.PrimaryBook) {
			if company.Find(c.Accounts, l.Account).Type == accountType {
				add(c, f, t, l)
			}
		}
	}
}

func unpaidInvoices(counts func(*company.Company, doc) bool) func(*company.Company, figures) {
	return func(c *company.Company, f figures) {
		for _, t := range c.Transactions {
			if t.Type == company.Invoice && t.Posting && counts(c, t) {
				f.add(t.Unpaid(), t.Entity, c.NameOf("currency", t.Currency))
			}
		}
	}
}

func tenLargestCustomers(c *company.Company, f figures) {
	overLedger("Income", func(_ *company.Company, f figures, t doc, l *company.Line) {
		if l.Subsidiary == company.US && in2026(t) && t.Entity != 0 {
			f.add(-l.Base, t.Entity)
		}
	})(c, f)
	amounts := slices.Sorted(maps.Values(f))
	maps.DeleteFunc(f, func(_ string, amount cents) bool { return amount < amounts[len(amounts)-10] })
}

func thirdQuarterBudget(c *company.Company, f figures) {
	for _, budget := range c.Budgets {
		for _, month := range budget.Months {
			if budget.Subsidiary == company.US && within(company.Find(c.Periods, month.Period).Start, time.July, time.September) {
				f.add(month.Amount, company.Find(c.BudgetCategories, budget.Category).Name, company.Find(c.Accounts, budget.Account).Number)
			}
		}
	}
}

// skillFigures lists, by its heading, what each query must give.
func skillFigures() map[string][]taught {
	number := func(c *company.Company, l *company.Line) string { return company.Find(c.Accounts, l.Account).Number }
	return map[string][]taught{
		"Revenue by month": {{"subsidiary periodname", "revenue", overLedger("Income", func(c *company.Company, f figures, t doc, l *company.Line) {
			if period := company.Find(c.Periods, t.Period); period.Start.Year() == 2026 {
				f.add(-l.Base, l.Subsidiary, period.Name)
			}
		})}},
		"The ten largest customers of a subsidiary": {{"entity", "revenue", tenLargestCustomers}},
		"Expenses by department and account": {{"department acctnumber", "spent", overLedger("Expense", func(c *company.Company, f figures, t doc, l *company.Line) {
			if l.Subsidiary == company.US && within(t.Date, time.July, time.September) {
				f.add(l.Base, c.NameOf("department", l.Department), number(c, l))
			}
		})}},
		"Bank balances at the end of a day": {{"subsidiary acctnumber", "balance", overLedger("Bank", func(c *company.Company, f figures, t doc, l *company.Line) {
			if t.Date.Before(company.Day(2026, time.November, 1)) {
				f.add(l.Base, l.Subsidiary, number(c, l))
			}
		})}},
		"The entries behind an account": {{"id", "amount", overLedger("Bank", func(_ *company.Company, f figures, t doc, l *company.Line) {
			if l.Account == company.Bank && l.Subsidiary == company.US && within(t.Date, time.October, time.October) && t.Date.Day() < 8 {
				f.add(l.Base, t.ID)
			}
		})}},
		"Unpaid and overdue invoices by customer": {
			{"entity currency", "unpaid", unpaidInvoices(func(*company.Company, doc) bool { return true })},
			{"entity currency", "overdue", unpaidInvoices(func(c *company.Company, t doc) bool { return t.Due.Before(c.Today.Truncate(24 * time.Hour)) })},
		},
		"Open receivables by customer": {{"subsidiary entity", "balance", func(c *company.Company, f figures) {
			for _, item := range c.OpenItems(time.Time{}) {
				if company.Find(c.Accounts, item.Line.Account).Type == "AcctRec" {
					f.add(item.Base, item.Line.Subsidiary, item.Line.Entity)
				}
			}
		}}},
		"Bills that wait for approval": {{"id", "amount", func(c *company.Company, f figures) {
			for _, t := range c.Transactions {
				if t.Type == company.Bill && t.Approval == company.Pending {
					f.add(t.ForeignTotal().Abs(), t.ID)
				}
			}
		}}},
		"The budget by account": {{"category acctnumber", "budget", thirdQuarterBudget}},
	}
}

func skillQueries(t *testing.T) map[string]string {
	page, err := os.ReadFile("../../plugin/skills/netsuite/references/queries.md")
	if err != nil {
		t.Fatal(err)
	}
	queries := map[string]string{}
	for _, section := range strings.Split(string(page), "\n## ")[1:] {
		heading, _, _ := strings.Cut(section, "\n")
		for _, block := range strings.Split(section, "```sql")[1:] {
			queries[strings.TrimSpace(heading)], _, _ = strings.Cut(block, "```")
		}
	}
	if len(queries) != strings.Count(string(page), "```sql") {
		t.Fatal("each query needs a heading of its own")
	}
	return queries
}

func TestTheSkillsQueriesAreRightOnEveryCompany(t *testing.T) {
	for _, name := range company.Names() {
		sample := account{connector.New(connector.Options{Company: name}), map[string]string{}}
		t.Cleanup(func() { sample.Close() })
		in := install(t, sample)
		if err := in.initialise(t.Context()); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for heading, sql := range skillQueries(t) {
			t.Run(name+"/"+heading, func(t *testing.T) { checkTaught(t, in, sql, skillFigures()[heading]) })
		}
	}
}

func checkTaught(t *testing.T, in *installation, sql string, wanted []taught) {
	s := &session{installation: in, name: t.Name()}
	if err := s.fetch(t.Context(), query(sql), false); err != nil || wanted == nil {
		t.Fatalf("the query has no figures to give, or failed: %v\n%s", err, s.said)
	}
	if slices.ContainsFunc(in.Company().HiddenTables, func(table string) bool { return strings.Contains(sql, strings.ToLower(table)) }) {
		if !s.denied || !strings.Contains(s.said, "Manage Accounting Periods") {
			t.Errorf("nsx does not say what the role lacks:\n%s", s.said)
		}
		return
	}
	objects := func(warning string) bool {
		return warning != "fields-not-cached" && !strings.Contains(warning, "the query's own limit")
	}
	if s.denied || slices.ContainsFunc(s.warnings, objects) {
		t.Fatalf("nsx objects to the query:\n%s", s.said)
	}
	for _, w := range wanted {
		want := figures{}
		w.truth(in.Company(), want)
		got := savedFigures(t, s, w)
		for _, f := range []figures{want, got} {
			maps.DeleteFunc(f, func(_ string, amount cents) bool { return amount == 0 })
		}
		if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
			t.Errorf("%s differs from the books' %d figures:\n%s", w.amount, len(want), diff)
		}
	}
}

func savedFigures(t *testing.T, s *session, w taught) figures {
	saved, err := s.load(t.Context(), s.ids[0])
	if err != nil {
		t.Fatal(err)
	}
	cell := func(name string, row int) string {
		c, err := saved.Column(name)
		if err != nil {
			t.Fatal(err)
		}
		return c.Text(row)
	}
	got := figures{}
	for row := range saved.Len() {
		var key []any
		for name := range strings.FieldsSeq(w.keys) {
			key = append(key, cell(name, row))
		}
		amount, err := figureOf(cell(w.amount, row))
		if err != nil {
			t.Fatal(err)
		}
		got.add(cents(math.Round(amount.InexactFloat64()*100)), key...)
	}
	return got
}
