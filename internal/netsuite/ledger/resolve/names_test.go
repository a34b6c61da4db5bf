package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

func TestAccounts(t *testing.T) {
	chart := learn(t, "group").chart
	readings(t, `
		6410 ¦ rent ¦ 6410 Rent ¦ 6410 - Rent ¦ Premises : Rent ¦ Premises:Rent ¦ account 6410 ¦ id 36 => 6410 Rent #1
		6400 ¦ premises => 6400 Premises with 2 subaccounts #3
		6400 only => 6400 Premises alone #1
		6400-6410 => accounts 6400-6410 #2
		64xx => accounts 64xx #3
		6410, 6420 ¦ 6410 6420 ¦ rent and utilities ¦ 6410|6420 => 6410 Rent, 6420 Utilities #2
		Hotels, Europe ¦ Hotels|Europe => 6333 Hotels, Europe #1
		tents and shelters ¦ Tents & Shelters => 4010 Tents and Shelters #1
		sales tax => 2200 Sales Tax Payable #1
		depreciation => 6800 Depreciation #1
		bank charge => Bank Charges #1
		cash ¦ Cash and cash equivalents => cash #12
		bank ¦ Bank accounts ¦ type Bank => Bank accounts #12
		revenue ¦ total revenue ¦ Sales ¦ turnover => revenue #24
		AR ¦ receivables ¦ A/R => receivables #2
		fixed assets => fixed assets #5
		premises except rent ¦ 6400|not 6410 => 6400 Premises with 2 subaccounts except 6410 Rent #2
		*intercompany*loans* => accounts named *intercompany*loans* #2
		accounts receivable => !"1200" for Accounts Receivable…"type AcctRec"
		cost of sales => !"5000"…"type COGS"
		expenses ¦ costs => !"opex"…"all expenses"
		interest => !"7100" for Interest Income…"8200"…"*interest*"
		advertsing => !no account…Nearest: "6200" for Advertising
		6411 => !Nearest: "6410" for Rent
		36 => !"id 36" for 6410 Rent
		rent, unicorns => !no account "unicorns"
		headcount => !statistical
		EBITDA => !income-statement
		rent except premises => !leaves no account`,
		func(words string) (string, error) {
			set, err := resolve.Accounts(chart, strings.Split(words, "|"))
			return fmt.Sprint(set.Name, " #", len(set.Accounts)), err
		})
	if set, _ := resolve.Accounts(chart, []string{"6000-6999"}); !strings.Contains(fmt.Sprint(set.Notes), "Bank Charges") {
		t.Errorf("a range does not tell of the unnumbered expense account: %q", set.Notes)
	}
}

func companiesOf(t *testing.T, tree catalog.Tree, cases string) {
	t.Helper()
	readings(t, cases, func(words string) (string, error) {
		company, err := resolve.Subsidiary(tree, words)
		return strings.TrimSpace(fmt.Sprint(company.Subsidiary.ID, " #", len(company.Members), " ", company.View)), err
	})
}

func TestSubsidiaries(t *testing.T) {
	companiesOf(t, learn(t, "group").Subsidiaries, `
		∅ ¦ consolidated ¦ all ¦ -1 ¦ Halvermoor Group Inc. (Consolidated) ¦ 1 consolidated ¦ Halvermoor consolidated ¦ US consolidated => 1 #7 -1
		UK ¦ 2 ¦ id 2 ¦ halvermoor uk ltd. ¦ the UK ¦ U.K. ¦ United Kingdom ¦ GB ¦ UK only ¦ UK subsidiary => 2 #1
		UK consolidated ¦ consolidated UK ¦ UK (consolidated) ¦ -2 ¦ UK group ¦ UK and subsidiaries => 2 #3 -2
		US ¦ USA ¦ parent ¦ Halvermoor Group Inc => 1 #1
		Germany ¦ Deutschland ¦ GmbH => 5 #1
		Japan consolidated => 4 #1
		eliminations => 7 #1
		group ¦ Halvermoor Group => !"1 consolidated"…"1" for Halvermoor Group Inc. (USD)
		Halvermoor => !more than one meaning…"7" for
		Eurpoe => !Nearest: "3" for Halvermoor Europe B.V.
		Brazil ¦ 9 => !there is no subsidiary…"consolidated"`)
	companiesOf(t, nil, `
		∅ ¦ consolidated ¦ 1 => #0
		UK => !has no subsidiaries`)
	companiesOf(t, catalog.Tree{{ID: "1", Name: "Nord AG"}, {ID: "2", Name: "Nord AG : Nord Süd"}, {ID: "3", Name: "Nord AG : Süd Eliminations", Kind: catalog.Elimination}}, `
		sud => 2 #1
		Nord AG => 1 #1
		consolidated => !does not see one parent`)
}

func TestBooksAndBudgets(t *testing.T) {
	group := learn(t, "group")
	readings(t, `
		∅ ¦ primary ¦ 1 ¦ Primary Book => 1
		tax ¦ Tax Book ¦ book 2 ¦ secondary => 2
		IFRS ¦ ifrs book => 3
		statutory => !no book…"2" for Tax Book`,
		func(words string) (string, error) {
			book, err := resolve.Book(group.Books, words)
			return book.ID, err
		})
	readings(t, `
		annual ¦ Annual Budget => Annual Budget
		reforecast budget => Reforecast
		∅ => !rival budgets…"Reforecast"; "Group Plan"
		reforcast => !Nearest: "Reforecast"`,
		func(words string) (string, error) {
			category, err := resolve.Budget(group.BudgetCategories, words)
			return category.Name, err
		})
}

func TestBy(t *testing.T) {
	readings(t, `
		period ¦ Months ¦ by month ¦ month, period => [month]
		dept,supplier ¦ departments and vendors ¦ cost centre;entity => [department vendor]
		none => []
		customer ¦ region => !only month, department, vendor…SuiteQL`,
		func(words string) (string, error) {
			dimensions, err := resolve.By([]string{words}, resolve.Month, resolve.Department, resolve.Vendor)
			return fmt.Sprint(dimensions), err
		})
}

func TestWhere(t *testing.T) {
	readings(t, `
		class=Gear ¦ Class = 'Gear' ¦ class: Gear ¦ class is Gear ¦ class Gear ¦ {"class":"Gear"} ¦ class in (Gear) => [{class false [Gear]}]
		class!=Gear ¦ class <> Gear ¦ class is not Gear ¦ class not in ("Gear") => [{class true [Gear]}]
		class=A; dept=B ¦ class=A, dept=B ¦ class = A AND department = B => [{class false [A]} {department false [B]}]
		class=A or class=B ¦ class in ('A', 'B') ¦ {"class":["A","B"]} => [{class false [A B]}]
		customer=Marks and Spencer, Inc. => [{customer false [Marks and Spencer, Inc.]}]
		customer=Made in Wales ¦ customer Made in Wales => [{customer false [Made in Wales]}]
		class=Gear : Packs => [{class false [Gear : Packs]}]
		no class ¦ class= => [{class false [(blank)]}]
		class=A or dept=B => !cannot join two dimensions
		class=A and amount>100 ¦ tier=Gold => !where cannot take…SuiteQL
		customer like Acme => !takes = and !=
		Acme => !is not a condition`,
		func(words string) (string, error) {
			conditions, err := resolve.Where(words)
			return fmt.Sprint(conditions), err
		})
}

func TestSegmentsIncludeTheirChildrenAndBlanks(t *testing.T) {
	classes := learn(t, "group").classes
	classes.All = append(classes.All, catalog.Segment{ID: "8", Name: "Unassigned", FullName: "Unassigned"}, catalog.Segment{ID: "9", Name: "Hire, Sale", FullName: "Hire, Sale"})
	readings(t, `
		class=gear => 1 2 3
		class=Gear only => 1
		class=Packs, clothing ¦ class=3 or 4 ¦ class=Gear:Packs and id 4 => 3 4
		class=Hire, Sale => 9
		class is blank ¦ class=none ¦ class is null ¦ class=(none) => blank
		class=Packs, blank => blank 3
		class!=Gear => blank 4 9
		class is not blank => 1 2 3 4 9
		class=unassigned => !"(blank)"…"id 8"
		class=Clohting => !Nearest: "id 4" for Clothing`,
		func(words string) (string, error) {
			conditions, _ := resolve.Where(words)
			filter, err := resolve.Segments(classes, conditions[0])
			var kept []string
			for id, name := range []string{"blank", "1", "2", "3", "4", "9"} {
				if id == 0 && filter.Keeps("") || id > 0 && filter.Keeps(name) {
					kept = append(kept, name)
				}
			}
			return strings.Join(kept, " "), err
		})
}

func TestRecords(t *testing.T) {
	var records []resolve.Record
	for i, name := range []string{
		"Alder Outfitters", "Alder Outfitters, Inc.", "Birch & Sons Ltd", "Müller Sport", "Müller Sport West", "Store 11", "Store 12", "Cedar Camping", "Cedar Climbing",
	} {
		records = append(records, resolve.Record{ID: fmt.Sprint(i + 1), Code: fmt.Sprint("C10", i), Name: name})
	}
	readings(t, `
		Birch & Sons Ltd ¦ birch and sons ¦ Birch ¦ Brich & Sons ¦ C102 ¦ id 3 ¦ 3 => 3
		muller sport ¦ Mueller Sport => 4
		Store 12 => 7
		Ceder Campnig => 8
		Alder Outfitters ¦ Alder Outfiters => !"id 1" for C100 Alder Outfitters…"id 2"
		Cedar => !"id 8"…"id 9"
		Store 13 ¦ Cedar Kayaks => !no customer…Nearest
		Zebra ¦ id 77 => !there is no customer`,
		func(words string) (string, error) {
			value, err := resolve.Pick(resolve.Customer, words, resolve.Rank(words, records), false)
			return strings.Join(value.IDs, ","), err
		})
}
