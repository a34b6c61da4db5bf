package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// reviews are the views of a month-end review. Recipes use them, so they are not offered to the agent.
func reviews() []view {
	all := []view{
		{name: "scope", title: "Scope", plan: planScope},
		{name: "companies", title: "Companies", plan: planCompanies},
		{name: "performance", title: "Income statement", compare: []Comparison{Budget}, plan: planPerformance},
		{name: "movements", title: "Largest movements", takes: []string{"accounts", "limit", "above"}, plan: planMovements},
		{name: "intercompany", title: "Intercompany balances that disagree", plan: planIntercompany},
		{name: "unapproved", title: "Documents that wait for approval", plan: planUnapproved},
		{name: "misdated", title: "Documents dated in another period", plan: planMisdated},
		{name: "duplicates", title: "Possible duplicate bills", plan: planDuplicates},
		{name: "wrong-sign", title: "Balances of the wrong sign", plan: planWrongSign},
		{name: "missing-costs", title: "Recurring costs that are missing", plan: planMissingCosts},
	}
	for i := range all {
		all[i].periods = []string{"last closed", "last month"}
	}
	return all
}

func ready(answer *Answer) (finish, error) {
	return func(context.Context) (*Answer, error) { return answer, nil }, nil
}

// idCell is blank for an id that is not known.
func idCell(id string) Cell {
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil {
		return Cell{}
	}
	return figureCell(udecimal.MustFromInt64(number, 0))
}

func dayText(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	return day.Format(time.DateOnly)
}

// planScope gives the days and ids that a recipe's own queries and reports need.
func planScope(l *Ledger, s Scope) (finish, error) {
	prior, _ := l.calendar.Prior(s.Window.span()) // the first period has none, which leaves blanks
	year := l.yearTo(s.Window)
	yearToDate := s.Window.Label
	if n := len(year.Periods); n > 1 {
		yearToDate = year.Periods[0].Name + ".." + year.Periods[n-1].Name
	}
	var period, subsidiary, compare string
	if prior.Label != "" {
		compare = string(Prior)
	}
	if len(s.Window.Periods) == 1 && !s.Window.ByDate {
		period = s.Window.Periods[0].ID
	}
	reported := s.Company.View
	if !s.Company.Consolidated {
		subsidiary, reported = s.Company.Subsidiary.ID, s.Company.Subsidiary.ID
	}
	answer, row := &Answer{Scope: s}, Row{Kind: Item}
	for _, text := range []struct{ name, value string }{
		{"period", s.Window.Label}, {"from", dayText(s.Window.From)}, {"to", dayText(s.Window.To)}, {"after", dayText(s.Window.To.AddDate(0, 0, 1))},
		{"prior", prior.Label}, {"prior_from", dayText(prior.From)}, {"prior_to", dayText(prior.To)}, {"year_from", dayText(year.From)}, {"year_to_date", yearToDate},
		{"compare", compare},
	} {
		answer.Labels, row.Labels = append(answer.Labels, text.name), append(row.Labels, text.value)
	}
	answer.Columns = []Column{{Name: "period_id", Unit: Quantity}, {Name: "subsidiary_id", Unit: Quantity}, {Name: "report_subsidiary", Unit: Quantity}}
	row.Cells = []Cell{idCell(period), idCell(subsidiary), idCell(reported)}
	answer.Rows = []Row{row}
	return ready(answer)
}

// planCompanies lists the active subsidiaries that trade, of a consolidated scope.
func planCompanies(_ *Ledger, s Scope) (finish, error) {
	answer := &Answer{Scope: s, Labels: []string{"name", "id"}}
	members := slices.DeleteFunc(slices.Clone(s.Company.Members), func(m catalog.Subsidiary) bool {
		return !s.Company.Consolidated || m.Inactive || m.Kind != catalog.Operating
	})
	for _, member := range members {
		answer.Rows = append(answer.Rows, Row{Kind: Item, Labels: []string{shortName(member.Name), member.ID}})
	}
	return ready(answer)
}

// findingsIn starts a list whose amounts are each in their subsidiary's currency.
func (l *Ledger) findingsIn(s Scope, labels ...string) *Answer {
	s.Each = s.Company.Consolidated
	if s.Each {
		labels = append(labels, "subsidiary")
	}
	if s.Each && l.hasForeign(s.Company) {
		s.Currency = ""
	}
	return &Answer{Scope: s, Labels: labels}
}

func (l *Ledger) addFinding(answer *Answer, subsidiary string, labels []string, amounts ...udecimal.Decimal) {
	row := Row{Kind: Item, Labels: labels, Currency: l.currencyOf(answer.Scope, subsidiary)}
	if answer.Scope.Each {
		row.Labels = append(slices.Clip(labels), l.subsidiaryLabel(subsidiary).name)
	}
	for _, amount := range amounts {
		row.Cells = append(row.Cells, figureCell(amount))
	}
	answer.Rows = append(answer.Rows, row)
}

// needsPeriods refuses days, for a review of what was posted to a period.
func needsPeriods(s Scope) error {
	if s.Window.ByDate || len(s.Window.Periods) == 0 {
		return usagef("the view %s goes by period, so give one in place of days", s.view.name)
	}
	return nil
}

// ownTally is the scope's part of some sums, untranslated.
func (l *Ledger) ownTally(s Scope, shared *sums) (tally, error) {
	if len(l.Chart.Accounts) == 0 {
		return tally{}, &RefusedError{catalog.CannotRead("account", "")}
	}
	if err := l.decodeSums(shared); err != nil {
		return tally{}, err
	}
	own, members, books := tally{Ledger: l}, resolve.IDSet(s.memberIDs()), l.booksOf(s.Book)
	for _, e := range shared.entries {
		if (members[e.subsidiary] || !l.hasSubsidiaries()) && slices.Contains(books, e.book) {
			own.entries = append(own.entries, e)
		}
	}
	return own, nil
}

// inChartOrder sorts cells by subsidiary, then account.
func (l *Ledger) inChartOrder(all figures) []cell {
	return slices.SortedFunc(maps.Keys(all), func(a, b cell) int {
		return cmp.Or(l.subsidiaryLabel(a.subsidiary).rank-l.subsidiaryLabel(b.subsidiary).rank, l.order[a.account]-l.order[b.account], a.segments-b.segments)
	})
}
