package ledger_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/ledger"
)

// expected holds true figures by row and column, with how many translated amounts are in each.
type expected map[[2]string]struct {
	cents   company.Cents
	rounded int
}

func (e expected) add(row, column string, cents company.Cents, isTranslated bool) {
	figure := e[[2]string{row, column}]
	figure.cents += cents
	if isTranslated {
		figure.rounded++
	}
	e[[2]string{row, column}] = figure
}

// check compares some columns of an answer, whose rows go by their first label. Rows of one name are added up.
func (e expected) check(t *testing.T, answer *ledger.Answer, columns ...string) {
	t.Helper()
	got := map[[2]string]company.Cents{}
	for _, row := range answer.Rows {
		name := ""
		if len(row.Labels) > 0 {
			name = row.Labels[0]
		} else if slices.Contains(answer.Scope.Request.By, "currency") {
			name = row.Currency
		}
		for i, column := range answer.Columns {
			cents, _ := row.Cells[i].Number.Mul64(100).Int64()
			got[[2]string{name, column.Name}] += company.Cents(cents)
			e.add(name, column.Name, 0, false)
		}
	}
	for at, want := range e {
		if slices.Contains(columns, at[1]) && float64((got[at]-want.cents).Abs()) > 2*math.Ceil(math.Sqrt(float64(want.rounded))) {
			t.Errorf("%+v: %q is %d, want %d\n%s", answer.Scope.Request, at, got[at], want.cents, text(answer))
			return
		}
	}
}

// audience is the company, and the book, that a random request is about.
type audience struct {
	c                  *company.Company
	parent             int
	consolidated, each bool
}

func randomAudience(random *rand.Rand, c *company.Company, request *ledger.Request) audience {
	a := audience{c: c, parent: company.Root}
	switch {
	case !c.OneWorld:
	case slices.Contains(request.By, "subsidiary") && random.IntN(2) == 0:
		a.consolidated, a.each = true, true
	case random.IntN(2) == 0:
		a.parent, a.consolidated = pick(random, c.Views...).Parent, true
		request.Subsidiary = strconv.Itoa(a.parent) + " consolidated"
	default:
		a.parent = pick(random, c.Subsidiaries...).ID
		request.Subsidiary = strconv.Itoa(a.parent)
	}
	return a
}

func (a audience) covers(line *company.Line) bool {
	return line.Subsidiary == a.parent || a.consolidated && a.c.Within(line.Subsidiary, a.parent)
}

func (a audience) convert(line *company.Line, amount company.Cents, period int, kind company.RateType) (company.Cents, bool) {
	if a.each || line.Subsidiary == a.parent {
		return amount, false
	}
	key := company.RateKey{From: line.Subsidiary, To: a.parent, Period: period, Book: company.PrimaryBook}
	return a.c.ConsolidatedRate(key, kind).Convert(amount), true
}

func (a audience) nameOf(by string, t *company.Transaction, line *company.Line) string {
	named := func(table string, id int) string { return cmp.Or(a.c.NameOf(table, id), "(none)") }
	switch by {
	case "customer", "vendor":
		return named("entity", line.Entity)
	case "subsidiary":
		return named(by, line.Subsidiary)
	case "currency":
		return named(by, t.Currency)
	case "account":
		return named(by, line.Account)
	case "department":
		return named(by, line.Department)
	case "item":
		return named(by, line.Item)
	case "location":
		return named(by, line.Location)
	case "document":
		return t.Number
	}
	return ""
}

func onEachCompany(t *testing.T, test func(t *testing.T, r *rig, random *rand.Rand)) {
	t.Helper()
	for _, name := range company.Names() {
		for seed := range uint64(*seeds) {
			t.Run(fmt.Sprint(name, seed+2), func(t *testing.T) {
				t.Parallel()
				test(t, newRig(t, name, seed+2), rand.New(rand.NewPCG(seed, uint64(len(name)))))
			})
		}
	}
}

var bucketColumns = []string{"current", "days_1_30", "days_31_60", "days_61_90", "over_90"}

func trueAging(who audience, accountType string, day time.Time, by string, isOverdueOnly bool) expected {
	c, want, sign := who.c, expected{}, company.Cents(1)
	if accountType == "AcctPay" {
		sign = -1
	}
	for _, item := range c.OpenItems(day) {
		late := int(day.Sub(cmp.Or(item.Transaction.Due, item.Transaction.Date)).Hours() / 24)
		if company.Find(c.Accounts, item.Line.Account).Type != accountType || !who.covers(item.Line) || isOverdueOnly && late <= 30 {
			continue
		}
		amount, isTranslated := who.convert(item.Line, sign*item.Base, c.Period(company.Month, day).ID, company.Current)
		row := who.nameOf(by, item.Transaction, item.Line)
		want.add(row, "amount", amount, isTranslated)
		want.add(row, bucketColumns[min(max(late+29, 0)/30, 4)], amount, isTranslated)
		want.add(row, "document_amount", sign*item.Foreign, false)
	}
	return want
}

func TestOpenItemsEqualTheCompanysOwn(t *testing.T) {
	onEachCompany(t, func(t *testing.T, r *rig, random *rand.Rand) {
		for i := range *questions / 2 {
			view, party, accountType := "receivables", "customer", "AcctRec"
			if i%2 == 1 {
				view, party, accountType = "payables", "vendor", "AcctPay"
			}
			day := r.company.Today.AddDate(0, 0, -random.IntN(500))
			request := ledger.Request{View: view, Period: day.Format(time.DateOnly)}
			if random.IntN(2) == 0 {
				request.Period, day = day.Format("2006-01"), r.company.Period(company.Month, day).End
			}
			by := pick(random, "", party, party, "currency", "account", "location", "document", "subsidiary")
			if by == "subsidiary" && !r.company.OneWorld {
				by = ""
			}
			request.By = strings.Fields(by)
			isOverdueOnly := random.IntN(4) == 0
			if isOverdueOnly {
				request.Where = "bucket=over 30"
			}
			want := trueAging(randomAudience(random, r.company, &request), accountType, day, by, isOverdueOnly)
			columns := append([]string{"amount"}, bucketColumns...)
			switch by {
			case "document":
				columns = columns[:1]
			case "currency":
				columns = append(columns, "document_amount")
			}
			answer := r.answer(request)
			want.check(t, answer, columns...)
			if isOverdueOnly {
				says(t, answer, "Not tied: no report has just this part, but all "+view+" tie to")
			} else {
				says(t, answer, "Ties to A/", "Ties to the control account")
			}
		}
	})
}

func TestAnAgingsProofCanFail(t *testing.T) {
	r := newRig(t, company.Group, 3)
	request := ledger.Request{View: "payables", Period: "2026-09", Subsidiary: "UK", By: []string{"vendor"}}
	whole := r.answer(request)
	says(t, whole, "Ties to A/P Aging Summary (286).", "Ties to the control account (", "of revaluation")
	vendor, owed := whole.Rows[0].Labels[0], whole.Rows[0].Cells[0].Number
	if control := whole.Proofs[1]; len(control.Bridge) == 0 {
		t.Fatal("there is no bridge")
	} else if balance, _ := r.answer(ledger.Request{View: "balance", Accounts: []string{"AcctPay"}, Period: "2026-09", Subsidiary: "UK"}).Figure("Total", "balance"); !balance.Equal(control.Theirs) {
		t.Errorf("the control account is %s, but its balance is %s", control.Theirs, balance)
	}

	r.tamper = func(call ledger.Call, payload string) string {
		if call.SQL != "" {
			return payload
		}
		total, _ := whole.Figure("Total", "amount")
		cent := udecimal.MustParse("0.01")
		return regrown(payload, cent, total, owed, subtotalOf(whole))
	}
	says(t, r.answer(request), "DIFFERS from A/P Aging Summary (286)", "a difference of -0.01", "It lies in "+vendor+" (-0.01).", "Ties to the control account")

	r.tamper = func(call ledger.Call, payload string) string {
		if call.For == "control account" {
			return strings.ReplaceAll(payload, `"line_kind":1`, `"line_kind":0`)
		}
		return payload
	}
	says(t, r.answer(request), "Ties to A/P Aging", "DIFFERS from the control account", "It lies in 20")

	r.tamper = func(call ledger.Call, payload string) string {
		if call.For == "later settlements" {
			return `{"data":[],"totalResults":0}`
		}
		return payload
	}
	says(t, r.answer(request), "DIFFERS from A/P Aging", "DIFFERS from the control account")
	request.Where = "bucket=overdue"
	says(t, r.answer(request), "All payables: DIFFERS from A/P Aging")
}

// subtotalOf is what the vendors with names are owed.
func subtotalOf(answer *ledger.Answer) (sum udecimal.Decimal) {
	for _, row := range answer.Rows {
		if row.Labels[0] != "(none)" {
			sum = sum.Add(row.Cells[0].Number)
		}
	}
	return sum
}

// regrown adds to some amounts of a payload.
func regrown(payload string, more udecimal.Decimal, amounts ...udecimal.Decimal) string {
	var pairs []string
	for _, amount := range amounts {
		pairs = append(pairs, ":"+amount.String(), ":"+amount.Add(more).String())
	}
	return strings.NewReplacer(pairs...).Replace(payload)
}

// NetSuite books a realised gain as a revaluation that never reverses, and leaves the invoice with nothing open.
func TestARealisedGainIsNoPartOfTheBridge(t *testing.T) {
	r := newRig(t, company.Halvermoor, 3)
	r.tamper = func(call ledger.Call, payload string) string {
		if call.For != "control account" {
			return payload
		}
		const rest = `"subsidiary":2,"accountingbook":1,"account":12,"is_dated":1`
		return strings.Replace(payload, `"data":[`, `"data":[{`+rest+`,"line_kind":0,"total":-70},{`+rest+`,"line_kind":2,"total":70},{`+rest+`,"line_kind":1,"total":5},`, 1)
	}
	says(t, r.answer(ledger.Request{View: "receivables", Period: "2026-06-30", Subsidiary: "UK"}), "Ties to the control account (", "after -5.00 of revaluation.")
}

func TestTheAgingReportStandsIn(t *testing.T) {
	request := ledger.Request{View: "receivables", Period: "2026-06-30", Subsidiary: "UK", By: []string{"customer"}}
	own := newRig(t, company.Halvermoor, 3).answer(request)
	r := newRig(t, company.Halvermoor, 3, "nexttransactionaccountinglinelink")
	theirs := r.answer(request)
	says(t, theirs, "So this is NetSuite's own A/R Aging Summary (274)", "Not tied", "!days_1_30")
	for _, label := range []string{"Total", own.Rows[0].Labels[0]} {
		want, _ := own.Figure(label, "amount")
		has(t, theirs, "amount", map[string]string{label: want.StringFixed(2)})
	}

	request.Period = "today" // nothing is dated later, so no settlement is needed
	says(t, r.answer(request), "days_1_30", "Ties to A/R Aging Summary")
	request.Period, request.By = "2026-06-30", []string{"bucket"}
	if _, err := r.ledger().Answer(t.Context(), request); !strings.Contains(fmt.Sprint(err), "only for the total or by customer") {
		t.Errorf("buckets without settlements give %v", err)
	}
}

func TestAnAgingComparesAndKeepsItsTotal(t *testing.T) {
	r := newRig(t, company.Group, 3)
	total := func(period string) string {
		amount, _ := r.answer(ledger.Request{View: "receivables", Period: period, Subsidiary: "UK"}).Figure("Total", "amount")
		return amount.StringFixed(2)
	}
	answer := r.answer(ledger.Request{View: "receivables", Period: "2026-10-31", Subsidiary: "UK", By: []string{"customer"}, Compare: "prior", Limit: 2})
	has(t, answer, "amount", map[string]string{"Total": total("2026-10-31")})
	has(t, answer, "prior", map[string]string{"Total": total("2026-09-30")})
	var sum udecimal.Decimal
	for _, row := range answer.Rows {
		sum = sum.Add(row.Cells[0].Number)
	}
	if len(answer.Rows) != 3 || sum.StringFixed(2) != total("2026-10-31") {
		t.Errorf("two rows and the rest do not add up:\n%s", text(answer))
	}
	says(t, r.answer(ledger.Request{View: "receivables", Period: "2026-10"}), "!not eliminated")
	says(t, r.answer(ledger.Request{View: "receivables", Period: "2026-11"}), "not eliminated")
}

func TestRevaluationIsNotTakenForAMissingElimination(t *testing.T) {
	r := newRig(t, company.Group, 3)
	for _, period := range []string{"2026-08", "2026-09", "2026-10"} {
		says(t, r.answer(ledger.Request{View: "payables", Period: period}), "!not eliminated")
	}
	says(t, r.answer(ledger.Request{View: "payables", Period: "2026-11"}), "not eliminated")
}
