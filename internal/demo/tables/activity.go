package tables

import (
	"time"

	"nsx/internal/demo/company"
)

// periodActivity adds up the posting lines. Like the statements, it leaves out period-end journals.
func periodActivity(c *company.Company) *Table {
	type cell struct{ period, account, subsidiary, book, department int }
	type row struct {
		cell
		amount company.Cents
	}
	list := func() (rows []row) {
		rowOf := map[cell]int{}
		for _, l := range linesIn(c, bookIDs(c)...)() {
			if !l.of.Posting || l.of.Type == company.PeriodEndJournal {
				continue
			}
			key := cell{l.of.Period, l.Account, l.Subsidiary, l.book, l.Department}
			at, seen := rowOf[key]
			if !seen {
				at = len(rows)
				rowOf[key] = at
				rows = append(rows, row{cell: key})
			}
			rows[at].amount += l.Base
		}
		return rows
	}
	return table("AccountPeriodActivity", list,
		ref("accountingPeriod", "accountingperiod", func(r row) int { return r.period }),
		ref("account", "account", func(r row) int { return r.account }),
		ref("subsidiary", "subsidiary", func(r row) int { return r.subsidiary }),
		ref("accountingBook", "accountingbook", func(r row) int { return r.book }),
		ref("department", "department", func(r row) int { return r.department }),
		money("amount", inBase, func(r row) company.Cents { return r.amount }),

		integer(inBase, func(r row) int { return c.BaseCurrency(r.subsidiary) }),
		integer(OfSubsidiary, func(r row) int { return r.subsidiary }),
		integer(OfAccount, func(r row) int { return r.account }),
	)
}

// The values of systemnote.type.
const (
	noteCreated = 1
	noteChanged = 4
)

type note struct {
	record, kind, by   int
	at                 time.Time
	oldValue, newValue string
}

// notes tells of each transaction's entry and, if it has changed since, of its status.
func notes(c *company.Company) []note {
	var list []note
	for _, t := range c.Transactions {
		entered := *t
		entered.Paid, entered.Billed, entered.DepositedIn = 0, false, 0
		if t.Approval == company.Approved && t.ModifiedBy != t.CreatedBy {
			entered.Approval = company.Pending
		}
		_, first := entered.Status()
		list = append(list, note{record: t.ID, kind: noteCreated, by: t.CreatedBy, at: t.Created, oldValue: "", newValue: first})
		if _, now := t.Status(); now != first {
			list = append(list, note{record: t.ID, kind: noteChanged, by: t.ModifiedBy, at: t.Modified, oldValue: first, newValue: now})
		}
	}
	return list
}

func systemNotes(c *company.Company) *Table {
	const ofTransaction = -30
	kinds := map[int64]string{noteCreated: "Create", noteChanged: "Change"}
	return table("SystemNote", func() []note { return notes(c) },
		integer("recordId", func(n note) int { return n.record }),
		integer("recordTypeId", func(note) int { return ofTransaction }),
		moment("date", func(n note) time.Time { return n.at }),
		ref("name", "employee", func(n note) int { return n.by }),
		coded("field", nil, func(note) string { return "Document Status" }),
		shown(integer("type", func(n note) int { return n.kind }), func(kind int64) string { return kinds[kind] }),
		coded("context", nil, func(note) string { return "UI" }),
		text("oldValue", func(n note) string { return n.oldValue }),
		text("newValue", func(n note) string { return n.newValue }),
	)
}
