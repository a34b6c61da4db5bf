package ledger

import (
	"cmp"

	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/table"
)

// askBudget reads every category, since rivals need a choice only if more than one has figures here.
func (w *work) askBudget() error {
	s := w.scope
	if s.Window.ByDate {
		return usagef("budgets go by period, so give whole months in place of days")
	}
	q := query{
		purpose: "budget", tables: []string{"budgets", "budgetsmachine"}, from: "budgets b JOIN budgetsmachine m ON m.budget = b.id",
		where:  []string{oneOf("m.period", s.Window.span().IDs()), w.onAccounts("b.account", accountIDs(w.selected))},
		keys:   []field{{"b.category", "category"}, {"b.account", "account"}, {"m.period", "period"}},
		totals: []field{{"SUM(m.amount)", "total"}},
		cuts:   []cut{cutOn("m.period", s.Window.span().IDs())},
	}
	if w.hasSubsidiaries() {
		q.where = append(q.where, oneOf("b.subsidiary", w.budgetSubsidiaries()))
		q.keys = append(q.keys, field{"b.subsidiary", "subsidiary"}, field{"b.currency", "currency"})
	}
	if len(w.Books) > 1 {
		q.where = append(q.where, oneOf("b.accountingbook", []string{cmp.Or(s.Book.Base, s.Book.ID)}))
	}
	dimensions := slices.Clone(w.segments)
	for _, filter := range s.Filters {
		dimensions = append(dimensions, filter.Dimension)
		q.where = append(q.where, condition(filter, "b."+string(filter.Dimension)))
	}
	if unplanned := only(dimensions, []resolve.Dimension{resolve.Vendor, resolve.Currency}); len(unplanned) > 0 {
		return usagef("NetSuite keeps no budget by %s", unplanned[0])
	}
	for _, segment := range w.segments {
		q.keys = append(q.keys, segmentFields(segment, "b."+string(segment))...)
	}
	w.budget = w.ask(q)
	if root := w.root(); w.mayBeGlobal() && slices.ContainsFunc(s.Company.Members, func(m catalog.Subsidiary) bool { return m.Currency != root.Currency }) {
		w.rates = w.askRates(root.ID, []string{s.Book.ID}, []Window{s.Window})
	}
	return nil
}

// budgetSubsidiaries are all of them where several requests can then share the read.
func (w *work) budgetSubsidiaries() []string {
	if w.isSharing {
		return Scope{Company: resolve.Company{Members: w.Subsidiaries.Under(w.root().ID)}}.memberIDs()
	}
	return w.scope.memberIDs()
}

func (w *work) root() catalog.Subsidiary {
	root := w.scope.Company.Subsidiary
	for range w.Subsidiaries { // a loop of parents cannot go on for longer
		if parent, found := w.Subsidiaries.Find(root.Parent); found {
			root = parent
		}
	}
	return root
}

func (w *work) mayBeGlobal() bool {
	return slices.ContainsFunc(w.BudgetCategories, func(c catalog.BudgetCategory) bool { return c.Scope != catalog.LocalBudget })
}

// chooseBudget takes the category that the request names, else that of the settings, else the only one with figures.
func (w *work) chooseBudget(withFigures map[string]bool) (catalog.BudgetCategory, error) {
	if words := cmp.Or(w.scope.Request.Budget, w.Budget); words != "" {
		chosen, err := resolve.Budget(w.BudgetCategories, words)
		if err != nil && w.scope.Request.Budget == "" {
			err = fmt.Errorf("the setting budget_category: %w", err)
		}
		return chosen, err
	}
	var chosen catalog.BudgetCategory
	var names []string
	for id := range withFigures {
		chosen = catalog.BudgetCategory{ID: id, Name: id}
		if at := slices.IndexFunc(w.BudgetCategories, func(c catalog.BudgetCategory) bool { return c.ID == id }); at >= 0 {
			chosen = w.BudgetCategories[at]
		}
		names = append(names, chosen.Name)
	}
	if len(names) > 1 {
		slices.Sort(names)
		return chosen, &RivalBudgetsError{names}
	}
	return chosen, nil
}

// RivalBudgetsError means that a budget must be chosen.
type RivalBudgetsError struct{ Names []string }

func (e *RivalBudgetsError) Error() string {
	return "there are rival budgets: " + table.List(e.Names, mostChoices) + ". Name one as budget"
}

const mostChoices = 12

// budgetFigures returns the budget of each part, in the currency of the actuals beside it.
func (w *work) budgetFigures(answer *Answer) ([]figures, error) {
	if refusal, refused := errors.AsType[*RefusedError](w.budget.err); refused {
		return nil, errors.New(refusal.Reason + " Ask without the budget") // no report can stand in for it
	} else if w.budget.err != nil {
		return nil, w.budget.err
	}
	members, withFigures := resolve.IDSet(w.scope.memberIDs()), map[string]bool{}
	var rows []record
	for row := range w.budget.records {
		if w.isSelected[row.text("account")] && (members[row.text("subsidiary")] || !w.hasSubsidiaries()) {
			rows, withFigures[row.text("category")] = append(rows, row), true
		}
	}
	category, err := w.chooseBudget(withFigures)
	if err != nil {
		return nil, err
	}
	w.scope.Against = category.Name
	if !strings.Contains(strings.ToLower(category.Name), "budget") {
		w.scope.Against = strings.TrimSpace("budget " + category.Name)
	}
	if !withFigures[category.ID] {
		answer.Cautions = append(answer.Cautions, "No budget was entered for this, so it shows as zero.")
	}
	budgets, partOf := make([]figures, len(w.parts)), map[string]int{}
	for at, part := range w.parts {
		budgets[at] = figures{}
		for _, period := range part.Periods {
			partOf[period.ID] = at
		}
	}
	converter := budgetConverter{work: w, category: category, root: w.root()}
	for _, row := range rows {
		if row.text("category") != category.ID {
			continue
		}
		amount, err := converter.convert(row)
		if err != nil {
			return nil, err
		}
		account := w.accounts[row.text("account")]
		at := cell{account.ID, row.text("subsidiary"), w.sums.labels.place(row, w.segments)}
		budgets[partOf[row.text("period")]].add(at, figure{amount: naturalSide(account).of(amount)})
	}
	if converter.translated {
		answer.Notes = append(answer.Notes, "The budget is at the actuals' consolidated rates.")
		answer.Cautions = append(answer.Cautions, w.unsetRates(converter.intoRoot)...)
	}
	return budgets, nil
}

// budgetConverter puts budgets into the answer's currency. A local one is in its subsidiary's, and a global one in the root's.
type budgetConverter struct {
	*work
	category   catalog.BudgetCategory
	root       catalog.Subsidiary
	intoRoot   *translator
	translated bool
}

func (c *budgetConverter) convert(row record) (udecimal.Decimal, error) {
	amount, err := row.money("total")
	own, _ := c.Subsidiaries.Find(row.text("subsidiary"))
	target := c.scope.Company.Subsidiary
	if c.scope.Each {
		target = own
	}
	from := own
	if currency := row.text("currency"); currency == "" || own.CurrencyID == "" {
		if c.category.Scope == catalog.GlobalBudget {
			from = c.root
		}
	} else if currency != own.CurrencyID {
		from = c.root
		if currency != c.root.CurrencyID {
			return amount, fmt.Errorf("a budget of %s is neither in its own currency nor in the root's, so nsx cannot translate it", own.Name)
		}
	}
	if err != nil || from.Currency == target.Currency {
		return amount, err
	}
	c.translated = true
	period, kind := row.text("period"), rateTypeOf(c.accounts[row.text("account")])
	if kind == catalog.CurrentRate {
		period = c.scope.Window.reportedPeriod()
	}
	if from.ID == own.ID {
		return toCents(amount.Mul(c.shown.translator.rate(own.ID, period, kind))), nil
	}
	if c.rates == nil || c.rates.stored == nil {
		return amount, errors.New("this budget is in the root subsidiary's currency, and the consolidated rates cannot be read; name a local budget")
	}
	if c.intoRoot == nil {
		c.intoRoot = c.translatorInto(c.root, c.scope.Book.ID, c.rates)
	}
	amount, err = amount.Div(c.intoRoot.rate(target.ID, period, kind))
	return toCents(amount), err
}
