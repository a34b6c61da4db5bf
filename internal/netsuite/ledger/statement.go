package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// statement is a statement being written. Each of its lines has a pair for each group of columns.
type statement struct {
	*work
	answer *Answer
	// groups are the values of the dimensions that it goes by. With hasTotal, one more follows them.
	groups   []*listRow
	hasTotal bool
	amounts  map[string]line
}

type line []pair

func (l line) plus(other line) line {
	sum := make(line, max(len(l), len(other)))
	copy(sum, l)
	for i, p := range other {
		sum[i] = sum[i].plus(p)
	}
	return sum
}

func (l line) isZero() bool { return !slices.ContainsFunc(l, func(p pair) bool { return !p.isZero() }) }

// mostGroups keeps a statement within what a page can be read at.
const mostGroups = 60

// statementView is a view whose rows are the accounts that it shows, and whose columns are what it goes by.
func statementView(v view, shows func(catalog.Account) bool, atEnd bool, write func(*statement)) view {
	v.periods = []string{"last closed", "last month"}
	v.by = ledgerFilters()
	v.where = slices.DeleteFunc(ledgerFilters(), func(d resolve.Dimension) bool { return d == resolve.Account })
	v.plan = func(l *Ledger, s Scope) (finish, error) {
		s.atEnd = atEnd
		s.By = slices.DeleteFunc(s.By, func(d resolve.Dimension) bool { return d == resolve.Account })
		accounts := slices.DeleteFunc(l.postingAccounts(), func(a catalog.Account) bool { return !shows(a) })
		if atEnd {
			accounts = l.withEquityLines(accounts)
		}
		return l.planWork(s, accounts, true, func(_ context.Context, w *work, answer *Answer) error {
			st := &statement{work: w, answer: answer}
			if err := st.gather(); err != nil {
				return err
			}
			write(st)
			return nil
		})
	}
	return v
}

func (st *statement) gather() error {
	type posting struct {
		account string
		group   *listRow
		pair
	}
	byKey := map[string]*listRow{}
	groupOf := func(part int, at cell) *listRow {
		labels := st.labelsOf(part, at)
		if byKey[keyOf(labels)] == nil {
			byKey[keyOf(labels)] = &listRow{labels: labels, side: debit, currency: st.currencyOf(st.scope, at.subsidiary)}
			st.groups = append(st.groups, byKey[keyOf(labels)])
		}
		return byKey[keyOf(labels)]
	}
	var postings []posting
	err := st.eachPair(st.answer, func(part int, at cell, p pair) {
		if !p.isZero() {
			postings = append(postings, posting{at.account, groupOf(part, at), p})
		}
	})
	if len(st.scope.By) == len(only(st.scope.By, periodDimensions())) {
		for part := range st.parts {
			groupOf(part, cell{})
		}
	}
	if err != nil {
		return err
	}
	if len(st.groups) > mostGroups {
		return usagef("that would make %d groups of columns, and a statement has at most %d; the views activity and balance give rows instead", len(st.groups), mostGroups)
	}
	places := map[*listRow]int{}
	for i, group := range sortedRows(st.groups) {
		places[group] = i
	}
	isOneCurrency := !slices.ContainsFunc(st.groups, func(g *listRow) bool { return g.currency != st.groups[0].currency })
	st.hasTotal = len(st.groups) != 1 && isOneCurrency && (!st.scope.atEnd || !st.isByPeriod())
	st.amounts = map[string]line{}
	for _, p := range postings {
		if st.amounts[p.account] == nil {
			st.amounts[p.account] = st.zeros()
		}
		amounts := st.amounts[p.account]
		amounts[places[p.group]] = amounts[places[p.group]].plus(p.pair)
		if st.hasTotal {
			amounts[len(st.groups)] = amounts[len(st.groups)].plus(p.pair)
		}
	}
	st.nameColumns()
	return nil
}

func (st *statement) zeros() line {
	if st.hasTotal {
		return make(line, len(st.groups)+1)
	}
	return make(line, len(st.groups))
}

func (st *statement) nameColumns() {
	st.answer.Labels = []string{"line"}
	for i := range st.zeros() {
		heading, currency := "total", st.scope.Currency
		if i < len(st.groups) {
			heading, currency = strings.Join(namesOf(st.groups[i].labels), " / "), st.groups[i].currency
		} else if len(st.groups) > 0 {
			currency = st.groups[0].currency
		}
		if currency != st.scope.Currency {
			heading += " (" + currency + ")"
		}
		for _, measure := range st.measures() {
			if st.scope.Compare == "" {
				measure.Name = cmp.Or(heading, measure.Name)
			} else {
				measure.Name = strings.TrimSpace(heading + " " + measure.Name)
			}
			measure.Currency = currency
			st.answer.Columns = append(st.answer.Columns, measure)
		}
	}
}

func (st *statement) write(row Row, name string, amounts line, shown side) {
	row.Labels, row.Currency = []string{name}, st.scope.Currency
	for _, p := range st.zeros().plus(amounts) {
		row.Cells = append(row.Cells, st.measure(p, shown, !st.scope.atEnd)...)
	}
	st.answer.Rows = append(st.answer.Rows, row)
}

func (st *statement) heading(name string, depth int) {
	st.answer.Rows = append(st.answer.Rows, Row{Kind: Heading, Depth: depth, Labels: []string{name}, Cells: make([]Cell, len(st.answer.Columns))})
}

// total writes one of the statement's main lines.
func (st *statement) total(name string, amounts line, shown side) {
	st.write(Row{Kind: Total}, name, amounts, shown)
	st.summarise()
}

// summarise marks the last row as a main line.
func (st *statement) summarise() {
	st.answer.Summary = append(st.answer.Summary, st.answer.Rows[len(st.answer.Rows)-1])
}

func (st *statement) ratio(name string, part, base line) {
	row := Row{Kind: Ratio, Labels: []string{name}}
	for i := range st.zeros() {
		row.Cells = append(row.Cells, st.measureRatio(part[i], base[i])...)
	}
	st.answer.Rows = append(st.answer.Rows, row)
}

// node is an account with those below it, of the ones that have figures.
type node struct {
	account  catalog.Account
	children []*node
	total    line
}

// tree returns the accounts of some types that have figures, under their parents.
func (st *statement) tree(types ...catalog.AccountType) (roots []*node) {
	accounts := slices.DeleteFunc(slices.Clone(st.selected), func(a catalog.Account) bool { return !slices.Contains(types, a.Type) })
	last := []string{st.retainedEarnings, netIncome, st.translationAdjustment}
	slices.SortStableFunc(accounts, func(a, b catalog.Account) int {
		return cmp.Or(slices.Index(types, a.Type)-slices.Index(types, b.Type), slices.Index(last, a.ID)-slices.Index(last, b.ID))
	})
	present, below := resolve.IDSet(accountIDs(accounts)), map[string][]catalog.Account{}
	for _, account := range accounts {
		if !present[account.Parent] {
			account.Parent = ""
		}
		below[account.Parent] = append(below[account.Parent], account)
	}
	var grow func(parent string) []*node
	grow = func(parent string) (nodes []*node) {
		for _, account := range below[parent] {
			n := &node{account: account, children: grow(account.ID), total: st.amounts[account.ID]}
			for _, child := range n.children {
				n.total = n.total.plus(child.total)
			}
			if n.children != nil || !n.total.isZero() {
				nodes = append(nodes, n)
			}
		}
		return nodes
	}
	return grow("")
}

// section writes the accounts of some types and their subtotal, unless none has a figure. It returns their sum.
func (st *statement) section(name string, shown side, types ...catalog.AccountType) line {
	sum, nodes := st.zeros(), st.tree(types...)
	if nodes == nil {
		return sum
	}
	st.heading(name, 0)
	for _, n := range nodes {
		st.writeNode(n, 1, shown)
		sum = sum.plus(n.total)
	}
	st.write(Row{Kind: Subtotal}, "Total "+strings.ToLower(name), sum, shown)
	return sum
}

func (st *statement) writeNode(n *node, depth int, shown side) {
	name, own := n.account.Label(), st.amounts[n.account.ID]
	if n.children == nil {
		st.write(Row{Kind: Item, Depth: depth, Account: n.account.ID}, name, own, shown)
		return
	}
	if len(n.children) == 1 && own.isZero() {
		st.writeNode(n.children[0], depth, shown) // a subtotal would only repeat it
		return
	}
	st.heading(name, depth)
	if !own.isZero() {
		st.write(Row{Kind: Item, Depth: depth + 1, Account: n.account.ID}, name, own, shown)
	}
	for _, child := range n.children {
		st.writeNode(child, depth+1, shown)
	}
	st.write(Row{Kind: Subtotal, Depth: depth, Account: n.account.ID}, "Total "+name, n.total, shown)
}
