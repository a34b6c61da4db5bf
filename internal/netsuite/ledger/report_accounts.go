package ledger

import (
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
	"nsx/internal/netsuite/reports"
)

// reported is a report's figures by account, with the signs that it shows.
type reported struct {
	amounts map[string]udecimal.Decimal
	// unknown are the rows that are of no one account in the chart, and alike the accounts that some of them may be of.
	unknown []reportRow
	alike   map[string]bool
	// hasFigures is false for a report of only blanks and zeros.
	hasFigures bool
}

// matchAccounts finds each row's account by its number, or else by its name and its parent's.
func (l *Ledger) matchAccounts(rows []reportRow, report standardReport) reported {
	byNumber, byName := map[string][]catalog.Account{}, map[string][]catalog.Account{}
	for _, account := range l.accounts {
		if report.shows(account) {
			byNumber[account.Number] = append(byNumber[account.Number], account)
			byName[catalog.Fold(account.Name)] = append(byName[catalog.Fold(account.Name)], account)
		}
	}
	workedOut := map[string]string{"netincome": netIncome, "retainedearnings": l.retainedEarnings, "cumulativetranslationadjustment": l.translationAdjustment}
	showsNumbers := slices.ContainsFunc(rows, func(row reportRow) bool { return row.number != "" && len(byNumber[row.number]) > 0 })
	result := reported{amounts: map[string]udecimal.Decimal{}, alike: map[string]bool{}, hasFigures: hasFigures(rows)}
	for at, row := range rows {
		isLeaf := at+1 == len(rows) || rows[at+1].depth <= row.depth
		if id := workedOut[catalog.Fold(row.name)]; id != "" && isLeaf && report != incomeStatementReport {
			result.amounts[id] = result.amounts[id].Add(row.amount)
			continue
		}
		if row.kind != reports.Account {
			continue
		}
		candidates := byNumber[row.number]
		if row.number == "" || candidates == nil {
			candidates = byName[catalog.Fold(shortName(row.name))]
			candidates = narrowed(candidates, func(a catalog.Account) bool { return showsNumbers && a.Number == "" })
		}
		if len(candidates) == 0 && !showsNumbers {
			candidates = byName[catalog.Fold(row.account)]
		}
		candidates = narrowed(candidates, func(a catalog.Account) bool { return l.liesUnderParent(row, a) })
		if len(candidates) == 1 {
			result.amounts[candidates[0].ID] = result.amounts[candidates[0].ID].Add(row.amount)
			continue
		}
		result.unknown = append(result.unknown, row)
		for _, account := range candidates {
			result.alike[account.ID] = true
		}
	}
	return result
}

func (r standardReport) shows(account catalog.Account) bool {
	return account.Type.Category() != model.NonPosting && (r == trialBalanceReport || isProfitOrLoss(account) == (r == incomeStatementReport))
}

func (l *Ledger) liesUnderParent(row reportRow, account catalog.Account) bool {
	parent, hasParent := l.accounts[account.Parent]
	above := strings.TrimSuffix(row.path, shortName(row.name))
	return hasParent && (strings.HasSuffix(above, parent.Name+reports.PathSeparator) || strings.HasSuffix(above, parent.Name+" : "))
}

// narrowed returns the accounts that pass a test, or all of them if none does.
func narrowed(accounts []catalog.Account, passes func(catalog.Account) bool) []catalog.Account {
	if some := slices.DeleteFunc(slices.Clone(accounts), func(a catalog.Account) bool { return !passes(a) }); len(some) > 0 {
		return some
	}
	return accounts
}

// usualSide is the side that a report shows as positive for an account.
func (r standardReport) usualSide(account catalog.Account) side {
	switch r {
	case incomeStatementReport:
		return credit
	case trialBalanceReport:
		return debit
	}
	return naturalSide(account)
}
