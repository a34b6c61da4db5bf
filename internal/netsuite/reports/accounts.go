package reports

import (
	"slices"
	"strings"

	"nsx/internal/table"
)

// accountColumn finds "Account" or "Account (Line): Name", but not "Account Type" or "Split".
func accountColumn(columns []*column) *column {
	for _, c := range columns {
		label := strings.ToLower(c.label)
		if c.Kind == table.Text && (label == "account" || strings.HasPrefix(label, "account") && strings.HasSuffix(label, " name")) {
			return c
		}
	}
	return nil
}

// nextAccountLevels returns the levels of the account of the first detail after a row, or nil.
func (t *tree) nextAccountLevels(row int) []string {
	ahead := t.rows[row:min(row+maxDepth, len(t.rows))]
	at := slices.IndexFunc(ahead, func(r wireRow) bool { return r.IsDetail })
	if t.account == nil || at < 0 || !strings.Contains(t.account.Text(row+at), levelSeparator) {
		return nil
	}
	return strings.Split(t.account.Text(row+at), levelSeparator)
}

// sameAccount allows for a number that only one of the two shows.
func sameAccount(a, b string) bool {
	numberA, nameA := splitAccount(a)
	numberB, nameB := splitAccount(b)
	return nameA == nameB && (numberA == numberB || numberA == "" || numberB == "")
}

// splitAccount reads the last level of "6000 - Premises : 6100 - Rent". An account may have no number.
func splitAccount(label string) (number, name string) {
	if at := strings.LastIndex(label, levelSeparator); at >= 0 {
		label = label[at+len(levelSeparator):]
	}
	number, name, found := strings.Cut(label, " - ")
	if !found || strings.Contains(number, " ") || !strings.ContainsAny(number, "0123456789") {
		return "", label
	}
	return number, name
}

// isByAccount reports whether the rows are named for ledger accounts, and not for customers or items.
func (t *tree) isByAccount(title string) bool {
	if len(t.nodes) == 0 {
		return false
	}
	title = strings.ToLower(title)
	return t.rows[0].Label == statementLabel || t.rows[0].Label == accountLabel ||
		strings.Contains(title, "trial balance") || strings.Contains(title, "general ledger")
}

// accounts returns the number and the name of each row's account, or no columns for a report without accounts.
func (t *tree) accounts(title string) []*table.Column {
	byAccount := t.isByAccount(title)
	if !byAccount && t.account == nil {
		return nil
	}
	var numbers, names table.Builder
	for _, n := range t.nodes {
		label, owner := "", n
		if n.kind == Detail && n.parent != nil {
			owner = n.parent
		}
		if byAccount && owner.kind != Total && t.rows[owner.row].Label != statementLabel {
			label = owner.name
		} else if t.account != nil {
			label = t.account.Text(n.row)
		}
		number, name := splitAccount(label)
		numbers.Add(number)
		names.Add(name)
	}
	return []*table.Column{numbers.Build(AccountNumberColumn, table.ID), names.Build(AccountNameColumn, table.Text)}
}
