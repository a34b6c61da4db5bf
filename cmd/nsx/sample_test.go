package main

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
)

// The sample company's operating bank account, and its receivables.
const bankAccount, receivablesAccount = 11, 12

var books = sync.OnceValue(func() *company.Company { return company.Generate(company.Seed) })

// ask NAME TOOL INPUT calls the sample connector between the two hooks, as the
// host does, and sets $NAME to the id of the saved result.
func askSample(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 3 {
		ts.Fatalf("usage: ask NAME TOOL INPUT")
	}
	tool, input := args[1], textOrFile(ts, args[2])
	playHost(ts, "pre", tool, input)
	decision := gjson.Get(ts.ReadFile("hook.json"), "hookSpecificOutput")
	if decision.Get("permissionDecision").Str == "deny" {
		ts.Fatalf("the call was denied: %s", decision)
	}
	input = cmp.Or(decision.Get("updatedInput").Raw, input)
	sample := connector.New(connector.Options{})
	defer sample.Close()
	payload, err := sample.Call(context.Background(), tool, []byte(input))
	ts.Check(err)
	playHost(ts, "post", tool, input, payload)
	_, id, saved := strings.Cut(ts.ReadFile("hook.json"), " r_")
	if !saved {
		ts.Fatalf("nothing was saved of %.500s", payload)
	}
	ts.Setenv(args[0], "r_"+id[:len("7f3a2c")])
}

// ties FIGURES checks the JSON table on stdout, which has keys and then an
// amount, against figures that plain loops add up from the ledger.
func ties(ts *testscript.TestScript, neg bool, args []string) {
	ledger := map[string]func() map[string]company.Cents{"receivables": receivables, "variance": variance, "reconciliation": reconciliation}
	if neg || len(args) != 1 || ledger[args[0]] == nil {
		ts.Fatalf("usage: ties receivables|variance|reconciliation")
	}
	want := ledger[args[0]]()
	if len(want) < 4 {
		ts.Fatalf("the ledger gives only %v", want)
	}
	for _, row := range gjson.Get(ts.ReadFile("stdout"), "rows").Array() {
		var cells []string
		for _, cell := range row.Array() {
			cells = append(cells, cell.String())
		}
		key, amount := strings.Join(cells[:len(cells)-1], "|"), cells[len(cells)-1]
		if got, ok := new(big.Rat).SetString(amount); !ok || got.Cmp(big.NewRat(int64(want[key]), 100)) != 0 {
			ts.Fatalf("%s is %q, and %s in the ledger", key, amount, want[key])
		}
		delete(want, key)
	}
	for key, cents := range want {
		if cents != 0 {
			ts.Fatalf("%s is missing, and %s in the ledger", key, cents)
		}
	}
}

// receivables is the balance of the receivables account by customer and currency.
func receivables() map[string]company.Cents {
	owed := map[string]company.Cents{}
	for t, line := range books().Posted(company.PrimaryBook) {
		if line.Account == receivablesAccount {
			owed[books().Entity(t.Entity).Name+"|"+company.Find(books().Currencies, t.Currency).Name] += line.Foreign
		}
	}
	return owed
}

// variance is the US subsidiary's October 2026 less its September, by account, with income positive.
func variance() map[string]company.Cents {
	changes := map[string]company.Cents{}
	signs := map[string]company.Cents{"2026-09": 1, "2026-10": -1}
	for t, line := range books().Posted(company.PrimaryBook) {
		if account := company.Find(books().Accounts, line.Account); t.Subsidiary == company.US && account != nil && account.OnIncomeStatement() {
			changes[account.Label()] += signs[t.Date.Format("2006-01")] * line.Base
		}
	}
	return changes
}

// movement is a line of the US bank account in October 2026, and what a match must make of it.
type movement struct {
	reference string
	date      time.Time
	amount    company.Cents
	status    string
}

const bankFee company.Cents = -35_00

// movements has the first line twice on the statement, and the last three not on it yet.
func movements() []movement {
	var lines []movement
	for t, line := range books().Posted(company.PrimaryBook) {
		if line.Account == bankAccount && t.Subsidiary == company.US && t.Date.Format("2006-01") == "2026-10" {
			lines = append(lines, movement{t.Number, t.Date, line.Base, "matched"})
		}
	}
	lines[0].status = "ambiguous"
	for i := len(lines) - 3; i < len(lines); i++ {
		lines[i].status = "right_only"
	}
	return lines
}

// bank FILE writes the bank's statement of the movements, which clear one or two days late.
func writeStatement(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: bank FILE")
	}
	var statement strings.Builder
	statement.WriteString("Account statement\r\n\r\nBooked;Reference;Value\r\n")
	copies := map[string]int{"matched": 1, "ambiguous": 2}
	for i, line := range append(movements(), movement{"FEE", company.Day(2026, 10, 28), bankFee, "matched"}) {
		text := fmt.Sprintf("%s;%s;%s\r\n", line.date.AddDate(0, 0, 1+i%2).Format("02/01/2006"), strings.ToLower(line.reference),
			strings.NewReplacer(",", ".", ".", ",").Replace(line.amount.String()))
		statement.WriteString(strings.Repeat(text, copies[line.status]))
	}
	writeFile(ts, args[0], statement.String())
}

// reconciliation is what each side has under each status.
func reconciliation() map[string]company.Cents {
	totals := map[string]company.Cents{"bank|left_only": bankFee}
	copies := map[string]company.Cents{"matched": 1, "ambiguous": 2}
	for _, line := range movements() {
		totals["ledger|"+line.status] += line.amount
		totals["bank|"+line.status] += copies[line.status] * line.amount
	}
	return totals
}
