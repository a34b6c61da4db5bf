package ledger

import (
	"context"
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
)

// planPerformance is the income statement against both the prior period and the budget. It leaves out one that cannot be had, and says why.
func planPerformance(l *Ledger, s Scope) (finish, error) {
	accounts := slices.DeleteFunc(l.postingAccounts(), func(a catalog.Account) bool { return !isProfitOrLoss(a) })
	gathered := map[Comparison]*statement{}
	plan := func(comparison Comparison) (finish, error) {
		own := s
		own.view, own.Compare = incomeStatementView(), comparison
		return l.planWork(own, accounts, true, func(_ context.Context, w *work, answer *Answer) error {
			st := &statement{work: w, answer: answer}
			if err := st.gather(); err != nil {
				return err
			}
			gathered[comparison] = st
			return nil
		})
	}
	var cautions []string
	base := Prior
	if _, err := l.calendar.Prior(s.Window.span()); err != nil {
		base, cautions = "", []string{"No comparison with the prior period: " + err.Error() + "."}
	}
	finishBase, err := plan(base)
	if err != nil {
		return nil, err
	}
	finishBudget, budgetErr := plan(Budget)
	return func(ctx context.Context) (*Answer, error) {
		answer, err := finishBase(ctx)
		st := gathered[base]
		if err != nil || st == nil {
			return answer, err // with no statement, the answer is NetSuite's own report
		}
		if budgetErr == nil {
			_, budgetErr = finishBudget(ctx)
		}
		answer.Cautions, answer.Columns[0].Name = append(answer.Cautions, cautions...), "actual"
		if budget := gathered[Budget]; budget != nil && budgetErr == nil {
			st.writeBeside(budget)
			return answer, nil
		}
		reason := "the budget could not be read"
		if budgetErr != nil {
			reason = strings.TrimSuffix(budgetErr.Error(), ".")
		}
		answer.Cautions = append(answer.Cautions, "No comparison with a budget: "+reason+".")
		writeIncomeStatement(st)
		return answer, nil
	}, nil
}

// writeBeside writes the statement with the budget's as a second group of columns, so that both have the same lines.
func (st *statement) writeBeside(budget *statement) {
	answer, own := st.answer, len(st.answer.Columns)
	both := &statement{work: budget.work, answer: &Answer{}, groups: slices.Concat(st.groups, budget.groups), amounts: map[string]line{}}
	for _, account := range st.selected {
		both.amounts[account.ID] = slices.Concat(st.zeros().plus(st.amounts[account.ID]), budget.zeros().plus(budget.amounts[account.ID]))
	}
	width := len(budget.answer.Columns)
	both.answer.Columns = make([]Column, 2*width)
	writeIncomeStatement(both)
	// Both groups were measured as a budget's are. The first keeps only its own columns, and the second loses the repeated actuals.
	trim := func(rows []Row) []Row {
		for i, row := range rows {
			rows[i].Cells = slices.Concat(row.Cells[:own], row.Cells[width+1:])
		}
		return rows
	}
	answer.Rows, answer.Summary = trim(both.answer.Rows), trim(both.answer.Summary)
	answer.Columns = slices.Concat(answer.Columns, budget.answer.Columns[1:])
	answer.Scope.Against = strings.TrimPrefix(answer.Scope.Against+" and "+budget.scope.Against, " and ")
	answer.Cautions = table.AppendNew(answer.Cautions, budget.answer.Cautions...)
	answer.Notes = table.AppendNew(answer.Notes, budget.answer.Notes...)
	answer.Sources = table.AppendNew(answer.Sources, budget.answer.Sources...)
}
