package ledger

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
)

// Request is a question in people's words. Its tags describe the command's flags and the tool's arguments.
type Request struct {
	View       string   `json:"view" help:"which view"`
	Period     string   `json:"period,omitzero" help:"2026-11, Q3, FY2026, ytd, last closed, a day, or a range such as 2026-01..2026-06"`
	Accounts   []string `json:"accounts,omitzero" help:"numbers, ranges, names, types or classes (revenue, opex, cash)"`
	Subsidiary string   `json:"subsidiary,omitzero" help:"one company alone, or consolidated (the default), or \"NAME consolidated\""`
	Book       string   `json:"book,omitzero" help:"the accounting book, if not the primary"`
	By         []string `json:"by,omitzero" help:"month, quarter, year, account, subsidiary, department, class, location, customer, vendor, item, currency; for open items and documents also document, type, bucket, status"`
	Where      string   `json:"where,omitzero" help:"such as \"department=Sales; customer!=Acme; class is blank\""`
	Compare    string   `json:"compare,omitzero" help:"budget, prior or prior-year"`
	Budget     string   `json:"budget,omitzero" help:"which budget, if there are rivals"`
	Of         string   `json:"of,omitzero" help:"for documents: invoices, credit memos, net billings, bills, customer payments, bill payments, open sales orders, open purchase orders; for lines: activity (the default), balance, bridge or balance-bridge"`
	Limit      int      `json:"limit,omitzero" help:"only this many rows, the largest"`
	Above      string   `json:"above,omitzero" only:"command" help:"for movements: list only changes above this {amount}"`
}

// optional lists the arguments that are set, of those that only some views take.
func (r Request) optional() (names []string) {
	for name, isSet := range map[string]bool{"accounts": len(r.Accounts) > 0, "of": r.Of != "", "limit": r.Limit != 0, "above": r.Above != ""} {
		if isSet {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Sections lists what the catalog should hold before the request is answered.
func (r Request) Sections() []catalog.Section {
	sections := []catalog.Section{
		catalog.Reports, catalog.Subsidiaries, catalog.BaseCurrencies, catalog.Currencies, catalog.BookDetails, catalog.Periods, catalog.Accounts,
	}
	if r.Book != "" {
		sections = append(sections, catalog.Books) // the role may list them, and not read their table
	}
	where := strings.ToLower(r.Where)
	for _, segment := range []struct {
		start   string
		section catalog.Section
	}{{"dep", catalog.Departments}, {"cost", catalog.Departments}, {"class", catalog.Classes}, {"loc", catalog.Locations}, {"site", catalog.Locations}} {
		if strings.Contains(where, segment.start) {
			sections = append(sections, segment.section)
		}
	}
	if comparison, _ := r.comparison(); comparison == Budget {
		sections = append(sections, catalog.BudgetCategories)
	}
	return sections
}

// Check finds what is wrong with a request whatever the account, so that it costs no call.
func (r Request) Check() error {
	_, _, err := r.checked()
	return err
}

func (r Request) checked() (view, Comparison, error) {
	v, err := viewNamed(r.View)
	if err != nil {
		return v, "", err
	}
	for _, name := range r.optional() {
		if !slices.Contains(v.takes, name) {
			return v, "", usagef("the view %s does not take %s; %s", v.name, name, viewsThat(func(v view) bool { return slices.Contains(v.takes, name) }))
		}
	}
	if _, err := r.threshold(); err != nil {
		return v, "", err
	}
	comparison, err := r.comparison()
	if comparison != "" && !slices.Contains(v.compare, comparison) {
		err = usagef("the view %s does not compare with %s; %s", v.name, comparison, viewsThat(func(v view) bool { return slices.Contains(v.compare, comparison) }))
	}
	return v, comparison, err
}

func viewsThat(do func(view) bool) string {
	var names []string
	for _, v := range views() {
		if do(v) {
			names = append(names, v.name)
		}
	}
	if names == nil {
		return "only a view of the month-end review does"
	}
	return "these do: " + strings.Join(names, ", ")
}

// outsideViews ends the refusal of what the ledger cannot answer.
const outsideViews = "for anything else, write SuiteQL"

func viewNamed(name string) (view, error) {
	wanted := catalog.Fold(name)
	others := map[string]string{
		"p&l": "incomestatement", "pnl": "incomestatement", "pl": "incomestatement", "profitandloss": "incomestatement",
		"tb": "trialbalance", "bs": "balancesheet", "balances": "balance", "ar": "receivables", "ap": "payables",
		"araging": "receivables", "apaging": "payables", "accountsreceivable": "receivables", "accountspayable": "payables",
	}
	for _, v := range slices.Concat(views(), reviews()) {
		if own := catalog.Fold(v.name); own == wanted || own == others[wanted] {
			return v, nil
		}
	}
	return view{}, usagef("the ledger has no view %s. It has %s; %s", table.Quote(name, nameWidth), strings.Join(Views(), ", "), outsideViews)
}

// Comparison is what figures are set beside.
type Comparison string

// Prior is the span of the same length just before.
const (
	Budget    Comparison = "budget"
	Prior     Comparison = "prior"
	PriorYear Comparison = "prior-year"
)

func (r Request) comparison() (Comparison, error) {
	var comparison Comparison
	switch catalog.Fold(r.Compare) {
	case "":
		if r.Budget != "" {
			comparison = Budget
		}
	case "budget":
		comparison = Budget
	case "prior", "previous", "priorperiod", "previousperiod":
		comparison = Prior
	case "prioryear", "previousyear", "lastyear", "py", "yoy":
		comparison = PriorYear
	default:
		return "", usagef("compare takes budget, prior or prior-year, not %s", table.Quote(r.Compare, nameWidth))
	}
	if r.Budget != "" && comparison != Budget {
		return "", usagef("a budget is named, but the comparison is with %s; give one of the two", comparison)
	}
	return comparison, nil
}
