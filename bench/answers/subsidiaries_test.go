package answers

import (
	"time"

	"nsx/internal/demo/company"
)

func subsidiaries() []question {
	const (
		income = ` FROM ` + ledger + ` WHERE a.accttype = 'Income' AND tal.posting = 'T' AND tal.accountingbook = 1 AND ` + december
		inUSD  = `BUILTIN.CONSOLIDATE(tal.amount, 'LEDGER', 'DEFAULT', 'DEFAULT', 1, t.postingperiod, 'DEFAULT')`
		owed   = ` FROM ` + ledger + ` WHERE a.accttype = 'AcctRec' AND tal.posting = 'T' AND tal.accountingbook = 1`
		bases  = "several subsidiaries' base currencies"
	)
	balanceSheet := func(subsidiary string) call {
		return report(`{"reportId": -202, "dateTo": "2026-12-31", "subsidiaryId": ` + subsidiary + `}`)
	}
	bank := []string{"kind=account", "name=1010 - Operating Account"}
	return []question{{
		id: "group-revenue", text: "What was the group's revenue in December, in US dollars?",
		truth: func(b books) figure {
			return money(-b.consolidated(func(t doc, l line) bool { return inDecember(t) && b.is(l, "Income") }, func(t doc) time.Time { return t.Date }))
		},
		right: ask(read("revenue"), query(`SELECT -SUM(`+inUSD+`) AS revenue`+income)),
		wrong: []slip{{
			what: "sums dollars, pounds and euros", swap: swap(inUSD, "tal.amount"), rule: "sum-across-subsidiaries", trap: severalSubsidiaries,
		}, {
			what: "groups by subsidiary, then adds up the rows", says: bases, trap: severalSubsidiaries,
			way: ask(add("revenue"), query(`SELECT BUILTIN.DF(tl.subsidiary) AS subsidiary, -SUM(tal.amount) AS revenue`+income+` GROUP BY BUILTIN.DF(tl.subsidiary)`)),
		}},
	}, {
		id: "group-cash", text: "How much cash does the group have, in US dollars?",
		truth: func(b books) figure {
			return money(b.consolidated(func(_ doc, l line) bool { return l.Account == company.Bank }, func(doc) time.Time { return b.Today }))
		},
		right: ask(read("Amount", bank...), balanceSheet("-1")),
		wrong: []slip{{
			what: "adds up the three balance sheets", says: bases, trap: severalSubsidiaries,
			way: ask(add("Amount", bank...), balanceSheet("1"), balanceSheet("2"), balanceSheet("3")),
		}, {
			what: "runs the report for the parent, not the consolidated view", way: ask(read("Amount", bank...), balanceSheet("1")),
			unseen: "The parent's own balance sheet is a usual thing to ask for",
		}},
	}, {
		id: "uk-receivables", text: "What is the UK's receivables balance, in pounds?",
		truth: func(b books) figure {
			return money(b.ledger(func(t doc, l line) bool { return t.Subsidiary == company.UK && l.Account == company.Receivables }))
		},
		right: ask(read("balance", "subsidiary=2"), query(`SELECT tl.subsidiary, SUM(tal.amount) AS balance`+owed+` GROUP BY tl.subsidiary`)),
		wrong: []slip{{
			what: "takes the row's currency for that of a ledger amount", rule: "sum-across-subsidiaries", trap: severalSubsidiaries,
			swap: swap("tl.subsidiary", "t.currency"), take: read("balance", "currency=2"),
		}},
	}}
}
