package ops_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"nsx/internal/advice"
	"nsx/internal/apps"
	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/guard"
	"nsx/internal/netsuite/app"
	"nsx/internal/op"
	"nsx/internal/ops"
	"nsx/internal/run"
	"nsx/internal/testkit/storetest"
	"nsx/internal/workbook"
)

// closing runs the close on the sample group, and counts its calls.
type closing struct {
	t         *testing.T
	connector *connector.Connector
	env       op.Env
	// before may change a call's input, or fail the call.
	before func(input []byte) ([]byte, error)

	mu                     sync.Mutex
	calls                  []string
	inFlight, mostInFlight int
}

func newClosing(t *testing.T, hiddenTables ...string) *closing {
	c := &closing{t: t, connector: connector.New(connector.Options{Company: company.Group, HiddenTables: hiddenTables})}
	data := storetest.New(t)
	t.Cleanup(func() { _ = errors.Join(data.Close(), c.connector.Close()) })
	set := apps.NewSet(ops.All, app.Declaration())
	runner := &run.Runner{Guard: set.Guard(data), Send: c.send}
	c.env = op.Env{
		Call: guard.Call{Connector: "netsuite"}, Guard: runner.Guard, Operations: set.Operations, Today: c.connector.Company().Today,
		Connect: func(string) (*run.Runner, error) { return runner, nil },
	}
	return c
}

func (c *closing) send(ctx context.Context, call guard.Call, _ func() error) (guard.Result, error) {
	input, err := c.enter(call)
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.inFlight--
	}()
	if err != nil {
		return guard.Result{}, err
	}
	payload, err := c.connector.Call(context.WithoutCancel(ctx), call.Tool, input)
	return guard.Result{Blocks: []string{payload}}, err
}

func (c *closing) enter(call guard.Call) (input []byte, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inFlight++
	c.mostInFlight, input = max(c.mostInFlight, c.inFlight), call.Input
	if c.before != nil {
		input, err = c.before(input)
	}
	if err == nil {
		c.calls = append(c.calls, call.Tool+string(call.Input))
	}
	return input, err
}

func (c *closing) close(ctx context.Context) ([]workbook.Check, error) {
	answer, err := c.env.Operations.Ask(ctx, c.env, advice.Suggest("close").With("budget", "Annual Budget"))
	if err != nil {
		return nil, err
	}
	return answer.(op.File).Members["checks"].([]workbook.Check), nil
}

// findings closes the last closed month, and returns for each check that failed a column of its rows, or else its detail.
func (c *closing) findings(columns map[string]string) map[string][]string {
	checks, err := c.close(c.t.Context())
	if err != nil {
		c.t.Fatal(err)
	}
	found := map[string][]string{}
	for _, check := range checks {
		if check.State != workbook.Failed {
			continue
		}
		if columns[check.Name] == "" {
			found[check.Name] = []string{check.Detail}
			continue
		}
		_, rows, err := c.env.Results().Load(c.t.Context(), check.Results[0])
		if err != nil {
			c.t.Fatal(err)
		}
		column, err := rows.Column(columns[check.Name])
		if err != nil {
			c.t.Fatal(err)
		}
		for row := range rows.Len() {
			found[check.Name] = append(found[check.Name], column.Text(row))
		}
		slices.Sort(found[check.Name])
	}
	return found
}

const (
	statementsTie = "Statements tie to NetSuite's reports"
	isZero        = "The trial balance is zero"
	agingsTie     = "Agings tie to their control accounts"
	pairsAgree    = "Intercompany balances agree"
	noneWaits     = "Nothing waits for approval"
	noneMisdated  = "No document is dated in another period"
	noDuplicate   = "No bill looks like a duplicate"
	noWrongSign   = "No balance has the wrong sign"
	noneMissing   = "No recurring cost is missing"
)

var listed = map[string]string{pairsAgree: "partner", noneWaits: "id", noneMisdated: "id", noDuplicate: "id", noWrongSign: "account", noneMissing: "account"}

// knownProblems are those of October that the generator leaves in the group's books.
func knownProblems(books *company.Company) map[string][]string {
	october := books.Period(company.Month, company.Day(2026, time.October, 1))
	known := map[string][]string{pairsAgree: {"Halvermoor Japan K.K."}}
	for _, t := range books.Transactions {
		switch {
		case t.Approval == company.Pending && t.Type != company.PurchaseOrder && !t.Date.After(october.End):
			known[noneWaits] = append(known[noneWaits], strconv.Itoa(t.ID))
		case t.Posting && (t.Period == october.ID) != october.Holds(t.Date):
			known[noneMisdated] = append(known[noneMisdated], strconv.Itoa(t.ID))
		}
	}
	return known
}

func expectFindings(t *testing.T, got, want map[string][]string) {
	t.Helper()
	for check, rows := range want {
		if isFound := slices.Equal(got[check], rows) || listed[check] == "" && len(got[check]) == 1 && strings.Contains(got[check][0], rows[0]); !isFound {
			t.Errorf("%s: found %q, want %q", check, got[check], rows)
		}
	}
	for check, rows := range got {
		if want[check] == nil {
			t.Errorf("%s failed with no cause: %q", check, rows)
		}
	}
}

func TestTheCloseFindsWhatIsWrongInFewCalls(t *testing.T) {
	t.Parallel()
	c := newClosing(t)
	expectFindings(t, c.findings(listed), knownProblems(c.connector.Company()))
	t.Logf("%d calls, at most %d in flight", len(c.calls), c.mostInFlight)
	if len(c.calls) > 60 || c.mostInFlight > 3 {
		t.Error("the close may take 60 calls, 3 at a time")
	}
}

func TestTheCloseFindsAProblemPlantedForEachCheck(t *testing.T) {
	t.Parallel()
	c := newClosing(t)
	books, day := c.connector.Company(), company.Day(2026, time.October, 20)
	enter := func(t company.Transaction, lines ...company.Line) *company.Transaction {
		t.Date, t.Created, t.Modified = day, day, day
		books.Compose(&t, lines)
		books.Add(&t)
		return &t
	}
	journal := func(approval company.Approval, debit, credit int, amount company.Cents) *company.Transaction {
		header := company.Transaction{Type: company.Journal, Subsidiary: company.US, Currency: company.USD, Approval: approval}
		return enter(header, company.Line{Account: debit, Foreign: amount}, company.Line{Account: credit, Foreign: -amount})
	}
	find := func(fits func(*company.Transaction) bool) *company.Transaction {
		return books.Transactions[slices.IndexFunc(books.Transactions, fits)]
	}
	inOctober := func(t *company.Transaction) bool { return t.Posting && books.Period(company.Month, day).Holds(t.Date) }

	journal(company.Pending, company.Training, company.Accruals, 500_00)
	journal(company.Approved, company.Training, company.Accruals, 600_00).Date = company.Day(2026, time.November, 2)
	journal(company.Approved, company.Equipment, company.Prepayments, 900_000_00)
	journal(company.Approved, company.Training, company.Accruals, 700_00).Lines[0].Base += 12_34

	bill := find(func(t *company.Transaction) bool {
		return inOctober(t) && t.Type == company.Bill && t.ToSubsidiary == 0
	})
	again := enter(company.Transaction{Type: company.Bill, Entity: bill.Entity, Subsidiary: bill.Subsidiary, Currency: bill.Currency, Approval: company.Approved, Number: strings.ToLower(bill.Number)},
		company.Line{Account: company.Training, Foreign: 800_00})
	again.Date = books.Period(company.Month, day).End

	rent := find(func(t *company.Transaction) bool {
		return inOctober(t) && t.Subsidiary == company.UK && t.Memo == "Rent for the month"
	})
	rent.Lines[0].Account = company.Equipment

	partner := books.Customers[slices.IndexFunc(books.Customers, func(e *company.Entity) bool { return e.Represents == company.Germany })]
	enter(company.Transaction{Type: company.Invoice, Entity: partner.ID, Subsidiary: company.US, Currency: company.USD, Due: day}, company.Line{Account: company.IntercompanySales, Foreign: -900_00})

	// A payment in the US settles an invoice of the UK's, so neither's open items add up to its account.
	open := find(func(t *company.Transaction) bool {
		return inOctober(t) && t.Type == company.Invoice && t.Subsidiary == company.UK && t.Paid == 0 && t.Total() > 100_00
	})
	payer := books.Customers[slices.IndexFunc(books.Customers, func(e *company.Entity) bool { return e.Subsidiary == company.US && e.Currency == company.USD })]
	payment := enter(company.Transaction{Type: company.CustomerPayment, Entity: payer.ID, Subsidiary: company.US, Currency: company.USD}, company.Line{Account: company.Receivables, Foreign: -50_00})
	books.Apply(payment, 1, open, 50_00)

	// Japan's report misses the month's last day.
	c.before = func(input []byte) ([]byte, error) {
		if bytes.Contains(input, []byte(`"subsidiaryId":4`)) {
			input = bytes.Replace(input, []byte("2026-10-31"), []byte("2026-10-30"), 1)
		}
		return input, nil
	}

	want := knownProblems(books)
	want[statementsTie], want[isZero], want[agingsTie] = []string{"Halvermoor Japan K.K.: DIFFERS"}, []string{"a difference of 12.34"}, []string{"DIFFERS from the control account"}
	want[pairsAgree] = []string{"Halvermoor Deutschland GmbH", "Halvermoor Japan K.K."}
	want[noDuplicate] = []string{strconv.Itoa(again.ID)}
	want[noWrongSign] = []string{company.Find(books.Accounts, company.Prepayments).DisplayName()}
	want[noneMissing] = []string{company.Find(books.Accounts, company.Rent).DisplayName()}
	expectFindings(t, c.findings(listed), want)
}

func TestACheckThatTheRoleCannotMakeIsNotRun(t *testing.T) {
	t.Parallel()
	checks, err := newClosing(t, "vendor", "budgets").close(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range checks {
		needsVendors := check.Name == pairsAgree || check.Name == noneMissing
		if needsVendors && (check.State != workbook.NotRun || !strings.Contains(check.Detail, "vendor")) || check.Name == statementsTie && check.State != workbook.Passed {
			t.Errorf("%+v", check)
		}
	}
}

func TestAnInterruptedCloseGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	const made = 30
	c := newClosing(t)
	ctx, interrupt := context.WithCancel(t.Context())
	c.before = func(input []byte) ([]byte, error) {
		if len(c.calls) == made {
			interrupt()
		}
		return input, ctx.Err()
	}
	if _, err := c.close(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("the close ended with %v", err)
	}
	c.before = nil
	expectFindings(t, c.findings(listed), knownProblems(c.connector.Company()))
	// Only those in flight may have been lost.
	if repeated := len(c.calls) - len(slices.Compact(slices.Sorted(slices.Values(c.calls)))); repeated > 3 {
		t.Errorf("%d calls were made twice", repeated)
	}
}
