package cli

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	netsuiteops "nsx/internal/netsuite/ops"
)

// runInit does as the init skill says: it makes all the calls that the plan
// prints, and then asks for the plan again. It returns the denials that it met.
func (a sampleAccount) runInit() (denials string) {
	a.t.Helper()
	request := lookupRequest{What: "plan"}
	for range 3 {
		plan, err := a.show(request, false)
		if err != nil {
			a.t.Fatal(err)
		}
		calls := regexp.MustCompile(`(?m): (ns_\w+) (\{.*\})$`).FindAllStringSubmatch(plan, -1)
		if calls == nil {
			return denials
		}
		for _, printed := range calls {
			call := guard.Call{Connector: "netsuite", Tool: printed[1], Input: []byte(printed[2])}
			if decision := a.guard.Before(a.t.Context(), call); decision.Verdict == guard.Deny {
				denials += decision.Reason + "\n"
			} else {
				a.call(call.Tool, call.Input)
			}
		}
	}
	a.t.Fatalf("two plans left work to do: %s", a.lookUp(request))
	return ""
}

func idText(id int) string {
	if id == 0 {
		return ""
	}
	return strconv.Itoa(id)
}

func TestInitLearnsEachSampleCompany(t *testing.T) {
	const permission = `"Manage Accounting Periods"`
	for _, name := range company.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			account := newSampleAccount(t, connector.Options{Company: name})
			denials := account.runInit()
			truth := account.connector.Company()
			for place, said := range map[string]string{
				"the denials": denials, "the briefing": account.guard.Briefing(t.Context(), guard.Call{}),
				"the plan": account.lookUp(lookupRequest{What: "plan"}), "the profile": account.lookUp(lookupRequest{What: "profile"}),
				"the periods": account.lookUp(lookupRequest{What: "periods"}),
			} {
				if strings.Contains(said, permission) != (name == company.Single) {
					t.Errorf("%s: %s", place, said)
				}
			}

			request, _, err := netsuiteops.Account(t.Context(), &account.env)
			if err != nil {
				t.Fatal(err)
			}
			cache := catalog.For(request)
			profile, err := cache.Profile(t.Context())
			if err != nil || profile.Identity.AccountID == "" || profile.Identity.Environment == "" {
				t.Fatalf("the session is %+v, %v", profile.Identity, err)
			}
			checkChart(t, cache, truth)
			checkSegments(t, cache, truth)
			checkSubsidiaries(t, profile, truth)
			checkBooksAndBudgets(t, profile, truth)
			checkPeriods(t, profile.Calendar, truth)
		})
	}
}

func checkChart(t *testing.T, cache catalog.Cache, truth *company.Company) {
	chart, err := cache.Chart(t.Context())
	if err != nil || len(chart.Accounts) != len(truth.Accounts) {
		t.Fatalf("%d of %d accounts, %v", len(chart.Accounts), len(truth.Accounts), err)
	}
	for _, a := range truth.Accounts {
		got, _ := chart.ByID(idText(a.ID))
		want := catalog.Account{
			ID: idText(a.ID), Number: a.Number, Name: a.Name, FullName: got.FullName, Type: catalog.AccountType(a.Type), Parent: idText(a.Parent),
			Rate: catalog.RateType(a.GeneralRate), Special: a.Special, Summary: a.Summary, Inactive: a.Inactive, Eliminate: a.Eliminate,
		}
		if got != want || got.Type.Category() == "" {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if numbered, _ := chart.ByNumber(a.Number); a.Number != "" && numbered != got {
			t.Errorf("the number %s gives %+v", a.Number, numbered)
		}
		if a.Parent != 0 && !slices.Contains(chart.Under(got.Parent), got) {
			t.Errorf("%s is not under its parent", got.Label())
		}
	}
}

func checkSegments(t *testing.T, cache catalog.Cache, truth *company.Company) {
	wanted := map[catalog.Section][]*company.Segment{catalog.Classes: truth.Classes, catalog.Locations: truth.Locations}
	for _, department := range truth.Departments {
		wanted[catalog.Departments] = append(wanted[catalog.Departments], &company.Segment{Named: *department})
	}
	for section, all := range wanted {
		segments, err := cache.Segments(t.Context(), section)
		for _, want := range all {
			if got, _ := segments.ByID(idText(want.ID)); err != nil || got.Name != want.Name || got.Parent != idText(want.Parent) {
				t.Errorf("%s: got %+v, want %+v, %v", section, got, want, err)
			}
		}
	}
}

func checkSubsidiaries(t *testing.T, profile catalog.Profile, truth *company.Company) {
	currencyOf := func(id int) string { return company.Find(truth.Currencies, truth.BaseCurrency(id)).Name }
	tree := profile.Subsidiaries
	if !truth.OneWorld {
		if len(tree) > 0 || profile.SoleCurrency != currencyOf(truth.Subsidiaries[0].ID) {
			t.Errorf("one company has %+v and %q", tree, profile.SoleCurrency)
		}
		return
	}
	for _, want := range truth.Subsidiaries {
		got, _ := tree.Find(idText(want.ID))
		if got.Parent != idText(want.Parent) || got.Currency != currencyOf(want.ID) || (got.Kind == catalog.Elimination) != want.Elimination || got.KindBasis != catalog.Known {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if want.Parent == 0 && len(tree.Under(got.ID)) != len(truth.Subsidiaries) {
			t.Errorf("the root has %+v", tree.Under(got.ID))
		}
	}
	for _, view := range truth.Views {
		got, _ := tree.Find(idText(view.ID))
		if !slices.Contains(tree.ViewsOf(idText(view.Parent)), got) || got.Currency != currencyOf(view.Parent) {
			t.Errorf("got %+v, want %+v", got, view)
		}
	}
}

func checkBooksAndBudgets(t *testing.T, profile catalog.Profile, truth *company.Company) {
	for _, b := range truth.Books {
		want := catalog.Book{
			ID: idText(b.ID), Name: b.Name, Primary: b.ID == company.PrimaryBook, AdjustmentOnly: b.AdjustmentOnly, Base: idText(b.Base), Basis: catalog.Known,
		}
		if !slices.Contains(profile.Books, want) {
			t.Errorf("%+v lacks %+v", profile.Books, want)
		}
	}
	for _, c := range truth.BudgetCategories {
		want := catalog.BudgetCategory{ID: idText(c.ID), Name: c.Name, Scope: catalog.LocalBudget}
		if c.Global {
			want.Scope = catalog.GlobalBudget
		}
		if !slices.Contains(profile.BudgetCategories, want) {
			t.Errorf("%+v lacks %+v", profile.BudgetCategories, want)
		}
	}
}

func checkPeriods(t *testing.T, calendar catalog.Calendar, truth *company.Company) {
	posted := map[int]bool{}
	for _, transaction := range truth.Transactions {
		posted[transaction.Period] = true
	}
	hidden := truth.Name == company.Single
	for _, p := range truth.Periods {
		if hidden && !posted[p.ID] {
			continue
		}
		got, _ := calendar.Period(idText(p.ID))
		if got.Name != p.Name || !got.From.Equal(p.Start) || !got.To.Equal(p.End) || (got.Span == catalog.Adjustment) != p.Adjust || got.Inferred != hidden {
			t.Errorf("got %+v, want %+v", got, p)
		}
		locks := catalog.Locks{All: p.AllLocked, Payables: p.APLocked, Receivables: p.ARLocked, Payroll: p.PayrollLocked, Known: true}
		if hidden || !got.Posting() {
			continue
		}
		year := truth.Period(company.Year, p.End)
		if got.Closed != p.Closed || got.Locks != locks || got.Year != idText(year.ID) || cmp.Or(got.Quarter, got.Year) != idText(p.Parent) {
			t.Errorf("got %+v, want %+v", got, p)
		}
	}
	months := slices.DeleteFunc(calendar.Periods, func(p catalog.Period) bool { return !p.Posting() })
	if !slices.IsSortedFunc(months, func(a, b catalog.Period) int { return a.To.Compare(b.To) }) {
		t.Errorf("out of order: %+v", months)
	}
}
