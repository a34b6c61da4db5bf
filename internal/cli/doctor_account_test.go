package cli

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nsx/internal/advice"
	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/probe"
	"nsx/internal/netsuite/tool"
	"nsx/internal/op"
	"nsx/internal/run"
)

// signedIn returns a sample account whose operations make their own calls.
func signedIn(t *testing.T, options connector.Options) sampleAccount {
	account := newSampleAccount(t, options)
	account.env.Connect = func(string) (*run.Runner, error) { return account.connector.Runner(account.guard), nil }
	return account
}

// output runs an operation, and returns what it prints.
func (a sampleAccount) output(asked advice.Suggestion, asJSON bool) string {
	a.t.Helper()
	answer, err := operations().Ask(a.t.Context(), a.env, asked)
	if err != nil && !errors.Is(err, op.ErrFailed) {
		a.t.Fatal(err)
	}
	var out, aside strings.Builder
	if err := answer.Show(op.Display{Out: &out, Aside: &aside, JSON: asJSON, Wording: AsCommand}); err != nil {
		a.t.Fatal(err)
	}
	return out.String()
}

func doctorAccount() advice.Suggestion { return advice.Suggest("doctor").With("account", true) }

// examine runs the doctor, and returns by assumption the findings that the profile kept.
func (a sampleAccount) examine() map[string]catalog.Finding {
	a.t.Helper()
	a.output(doctorAccount(), false)
	return a.findings()
}

func (a sampleAccount) findings() map[string]catalog.Finding {
	a.t.Helper()
	profile, err := a.cache().Profile(a.t.Context())
	if err != nil {
		a.t.Fatal(err)
	}
	findings := map[string]catalog.Finding{}
	for _, finding := range profile.Findings {
		findings[finding.Assumption] = finding
	}
	return findings
}

func (a sampleAccount) denies(sql string) bool {
	call := guard.Call{Connector: "netsuite", Tool: tool.SuiteQL}.With(guard.Args{}.WithText("sqlQuery", sql))
	return a.guard.Before(a.t.Context(), call).Verdict == guard.Deny
}

func TestEveryAssumptionHasASwitch(t *testing.T) {
	var names []string
	for _, assumption := range probe.Assumptions() {
		names = append(names, assumption.Name)
	}
	if !slices.Equal(names, connector.Falsifiable()) {
		t.Errorf("the assumptions are %q, and the switches %q", names, connector.Falsifiable())
	}
}

func TestEachSwitchFlipsItsOwnFinding(t *testing.T) {
	// These do not hold on a company as it comes, so there its switch can show nothing.
	unlike := map[string]map[string]catalog.Verdict{
		company.Halvermoor: {catalog.ReportsByDate: catalog.Untold, catalog.ReportsByFiscalYear: catalog.Untold},
		company.Single:     {catalog.ReportsByDate: catalog.Untold, catalog.ReportsByFiscalYear: catalog.Untold, "tables": catalog.Disproved},
	}
	for _, name := range company.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			healthy := signedIn(t, connector.Options{Company: name}).examine()
			for _, assumption := range connector.Falsifiable() {
				usual, isUnlike := unlike[name][assumption]
				if healthy[assumption].Verdict != cmp.Or(usual, catalog.Held) {
					t.Errorf("with no switch, %s: %+v", assumption, healthy[assumption])
					continue
				}
				// A run on a larger company takes seconds, so those get the switches that the smallest cannot show.
				_, isUnlikeSmallest := unlike[company.Single][assumption]
				if isUnlike || name != company.Single && !isUnlikeSmallest {
					continue
				}
				t.Run(assumption, func(t *testing.T) {
					t.Parallel()
					got := signedIn(t, connector.Options{Company: name, Falsify: []string{assumption}}).examine()
					want := maps.Clone(healthy)
					flipped := want[assumption]
					flipped.Verdict = catalog.Disproved
					want[assumption] = flipped
					for other, expected := range want {
						if got[other].Verdict != expected.Verdict {
							t.Errorf("want %s, got %+v", expected.Verdict, got[other])
						}
					}
				})
			}
		})
	}
}

func TestARuleIsOffOnlyWhileTheAccountDisprovesIt(t *testing.T) {
	t.Parallel()
	queries := map[string]string{
		"offset-ignored":       "SELECT id FROM customer ORDER BY id OFFSET 3 ROWS FETCH NEXT 3 ROWS ONLY",
		"rownum-before-totals": "SELECT COUNT(*) AS n FROM customer WHERE ROWNUM <= 3",
		"rownum-before-sort":   "SELECT id FROM customer WHERE ROWNUM <= 3 ORDER BY id DESC",
		"rownum-into-subquery": "SELECT n FROM (SELECT COUNT(*) AS n FROM transaction GROUP BY type) WHERE ROWNUM <= 3",
	}
	for falsified := range queries {
		account := signedIn(t, connector.Options{Company: company.Single, Falsify: []string{falsified}})
		if !account.denies(queries[falsified]) {
			t.Errorf("%s: passed before any evidence", falsified)
		}
		account.examine()
		for assumption, sql := range queries {
			if denied := account.denies(sql); denied == (assumption == falsified) {
				t.Errorf("with %s disproved, denied is %t for %s", falsified, denied, sql)
			}
		}
		elsewhere := guard.Call{Connector: "netsuite-other", Tool: tool.SuiteQL}.With(guard.Args{}.WithText("sqlQuery", queries[falsified]))
		if account.guard.Before(t.Context(), elsewhere).Verdict != guard.Deny {
			t.Errorf("%s: passed on another account", falsified)
		}

		// The same account now answers rightly on one table, and hides the other.
		partial := connector.New(connector.Options{Company: company.Single, Falsify: []string{falsified}, HiddenTables: []string{"transaction"}})
		account.env.Connect = func(string) (*run.Runner, error) { return partial.Runner(account.guard), nil }
		if finding := account.examine()[falsified]; finding.Verdict != catalog.Untold || !account.denies(queries[falsified]) {
			t.Errorf("on half the evidence: %+v", finding)
		}
		partial.Close()
	}
}

func TestOnlyTheExactTextOfATestPassesARule(t *testing.T) {
	const test = "SELECT COUNT(*) AS probe FROM account WHERE ROWNUM <= 2"
	account := newSampleAccount(t, connector.Options{})
	if account.denies(test) {
		t.Error("the test itself is denied")
	}
	for _, sql := range []string{test + "0", test + " GROUP BY accttype", strings.Replace(test, "account", "transaction", 1), "SELECT probe FROM (" + test + ")"} {
		if !account.denies(sql) {
			t.Errorf("passed: %s", sql)
		}
	}
}

func TestTheAccountReportHasNoNamesOrAmounts(t *testing.T) {
	t.Parallel()
	for _, falsify := range [][]string{nil, connector.Falsifiable()} {
		var calls strings.Builder
		account := signedIn(t, connector.Options{Falsify: falsify, Log: &calls})
		books := account.connector.Company()
		var names []string
		for _, entity := range slices.Concat(books.Customers, books.Vendors) {
			names = append(names, entity.Name)
		}
		for _, subsidiary := range books.Subsidiaries {
			names = append(names, subsidiary.Name)
		}
		for _, ledgerAccount := range books.Accounts {
			names = append(names, ledgerAccount.Name)
		}
		for _, asJSON := range []bool{false, true} {
			report := account.output(doctorAccount(), asJSON)
			if at := slices.IndexFunc(names, func(name string) bool { return strings.Contains(report, name) }); at >= 0 {
				t.Errorf("the report names %q:\n%s", names[at], report)
			}
			// Only the closing lines count anything: the findings themselves.
			findings, _, _ := strings.Cut(report, "\n\n")
			if regexp.MustCompile(`\d`).MatchString(findings) {
				t.Errorf("the report has a figure:\n%s", report)
			}
		}
		for line := range strings.Lines(calls.String()) {
			var call struct {
				Tool string `json:"tool"`
			}
			if err := json.Unmarshal([]byte(line), &call); err != nil || !tool.IsRead(call.Tool) {
				t.Errorf("not a read: %s", line)
			}
		}
	}
}

func TestTheAgentCanMakeTheDoctorsCalls(t *testing.T) {
	t.Parallel()
	options := connector.Options{Falsify: []string{"offset-ignored", catalog.ReportsByDate}}
	account := newSampleAccount(t, options)
	for round := 0; len(account.findings()) == 0; round++ {
		if round > 8 {
			t.Fatal("the calls do not end")
		}
		var pending struct {
			Calls []struct {
				Tool      string     `json:"tool"`
				Arguments guard.Args `json:"arguments"`
			} `json:"calls"`
		}
		if err := json.Unmarshal([]byte(account.output(doctorAccount(), true)), &pending); err != nil {
			t.Fatal(err)
		}
		for _, asked := range pending.Calls {
			account.callAsAgent(guard.Call{Connector: "netsuite", Tool: asked.Tool}.With(asked.Arguments))
		}
	}
	if got, want := account.findings(), signedIn(t, options).examine(); !maps.Equal(got, want) {
		t.Errorf("under hooks:\n%+v\nsigned in:\n%+v", got, want)
	}
}

// callAsAgent makes a call as the hooks see it, and leaves further pages until they are asked for.
func (a sampleAccount) callAsAgent(call guard.Call) {
	decision := run.Before(a.t.Context(), a.guard, call)
	if decision.Verdict == guard.Deny {
		return
	}
	if decision.Input != nil {
		call.Input = decision.Input
	}
	payload, err := a.connector.Call(a.t.Context(), call.Tool, call.Input)
	if err != nil {
		a.t.Fatal(err)
	}
	run.After(a.t.Context(), a.guard, call, guard.Result{Blocks: []string{payload}})
}

func TestTheLedgerStatesADifferenceOnTheBasisFound(t *testing.T) {
	t.Parallel()
	account := signedIn(t, connector.Options{Company: company.Group, Falsify: []string{"income-statement-ties"}})
	statement := advice.Suggest("ledger").With("view", "income-statement").With("period", "2026-01..2026-11")
	const bridge = "dated outside the period"
	if before := account.output(statement, false); !strings.Contains(before, "DIFFERS") || !strings.Contains(before, bridge) {
		t.Fatalf("by date, want a difference after a bridge:\n%s", before)
	}
	if err := account.cache().KeepFindings(t.Context(), catalog.Findings{{Assumption: catalog.ReportsByDate, Verdict: catalog.Disproved}}); err != nil {
		t.Fatal(err)
	}
	if after := account.output(statement, false); !strings.Contains(after, "DIFFERS") || strings.Contains(after, bridge) {
		t.Errorf("by period, want a difference with no bridge:\n%s", after)
	}
}
