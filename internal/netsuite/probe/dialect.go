package probe

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
)

const (
	probeColumn = "probe"
	tooFewRows  = "the tables have too few rows to show a difference"
)

// trap is a way of writing a query that a rule denies, because NetSuite is said to answer it wrongly.
type trap struct {
	name, claim, rule string
	// sprung and sound say what was seen if the answer was wrong, and if it was right.
	sprung, sound string
	trials        []trial
	// read compares the answer of a trial with that of its control.
	read func(got, control []int) outcome
}

// trial is a query that falls into a trap, and a plain one that shows what the right answer is.
type trial struct{ table, sql, control string }

type outcome int

const (
	unclear outcome = iota
	wrongAnswer
	rightAnswer
)

func firstTen(table string) string {
	return "SELECT id AS probe FROM " + table + " ORDER BY id FETCH FIRST 10 ROWS ONLY"
}

// onBothTables makes a trial on a list and one on transactions, which NetSuite may run in different ways.
func onBothTables(sql, control string) (trials []trial) {
	for _, on := range []struct{ table, kind string }{{"account", "accttype"}, {"transaction", "type"}} {
		fill := strings.NewReplacer("{table}", on.table, "{kind}", on.kind)
		trials = append(trials, trial{table: on.table, sql: fill.Replace(sql), control: fill.Replace(control)})
	}
	return trials
}

func traps() []trap {
	const (
		counts    = "SELECT COUNT(*) AS probe FROM {table}"
		byKind    = " GROUP BY {kind} ORDER BY COUNT(*) DESC"
		twoCounts = counts + byKind + " FETCH FIRST 2 ROWS ONLY"
		ids       = "SELECT id AS probe FROM {table}"
		// No index has this order, so rows that were cut before the sort cannot be the top ones by luck.
		shuffled = " ORDER BY MOD(id, 7) DESC, id"
	)
	ungrouped := trial{table: "account", sql: "SELECT COUNT(*) AS probe FROM account WHERE ROWNUM <= 2", control: "SELECT COUNT(*) AS probe FROM account"}
	return []trap{{
		name: "rownum-before-totals", claim: "ROWNUM cuts the rows before they are totalled", rule: "rownum-with-aggregate",
		sprung: "a count beside ROWNUM covered only the first rows", sound: "counts beside ROWNUM were whole",
		trials: append(onBothTables(counts+" WHERE ROWNUM <= 2"+byKind, twoCounts), ungrouped), read: readCounts,
	}, {
		name: "rownum-before-sort", claim: "ROWNUM cuts the rows before they are sorted", rule: "rownum-with-order-by",
		sprung: "ROWNUM beside ORDER BY gave other rows than the top ones", sound: "ROWNUM beside ORDER BY gave the top rows",
		trials: onBothTables(ids+" WHERE ROWNUM <= 5"+shuffled, ids+shuffled+" FETCH FIRST 10 ROWS ONLY"), read: readTop,
	}, {
		name: "rownum-into-subquery", claim: "ROWNUM outside a subquery cuts the rows that the subquery totals", rule: "rownum-over-subquery",
		sprung: "the subquery's counts covered only the first rows", sound: "the subquery's counts were whole",
		trials: onBothTables("SELECT probe FROM ("+counts+byKind+") WHERE ROWNUM <= 2", twoCounts), read: readCounts,
	}, {
		name: "offset-ignored", claim: "OFFSET is ignored", rule: "offset-ignored",
		sprung: "OFFSET gave the first rows again", sound: "OFFSET skipped the rows that it should",
		trials: onBothTables(ids+" ORDER BY id OFFSET 5 ROWS FETCH NEXT 5 ROWS ONLY", firstTen("{table}")), read: readSkipped,
	}}
}

// RulesWaivedFor names the rules that a test of ROWNUM or OFFSET must get past, and none for any other query. Only
// the exact text of a test counts. Each reads a few ids or counts, so the waiver can carry nothing else past a rule.
func RulesWaivedFor(query string) (rules []string) {
	isTest := false
	for _, t := range traps() {
		rules = append(rules, t.rule)
		isTest = isTest || slices.ContainsFunc(t.trials, func(one trial) bool { return one.sql == query })
	}
	if !isTest {
		return nil
	}
	return rules
}

func readCounts(got, control []int) outcome {
	const rowCap = 2
	switch {
	case sum(control) <= rowCap || got == nil:
		return unclear
	case sum(got) <= rowCap:
		return wrongAnswer
	case slices.Equal(got, control):
		return rightAnswer
	}
	return unclear
}

func readTop(got, control []int) outcome {
	switch {
	case len(control) != 10 || len(got) != 5:
		return unclear
	case slices.Equal(got, control[:5]):
		return rightAnswer
	}
	return wrongAnswer
}

func readSkipped(got, control []int) outcome {
	switch {
	case len(control) != 10:
		return unclear
	case slices.Equal(got, control[:5]):
		return wrongAnswer
	case slices.Equal(got, control[5:]):
		return rightAnswer
	}
	return unclear
}

// plan keeps the rule on one wrong answer, and switches it off only if every trial was answered rightly.
func (t trap) plan(e *examination) judge {
	var got, controls []*Reply
	for _, one := range t.trials {
		got = append(got, e.query(one.sql))
		controls = append(controls, e.query(one.control))
	}
	return func() catalog.Finding {
		var doubt string
		for i, one := range t.trials {
			if why := trouble(controls[i], got[i]); why != "" {
				doubt = cmp.Or(doubt, "on "+one.table+", "+why)
				continue
			}
			switch t.read(got[i].numbers(probeColumn), controls[i].numbers(probeColumn)) {
			case wrongAnswer:
				return held(t.sprung)
			case unclear:
				doubt = cmp.Or(doubt, "on "+one.table+", the rows were too few, or changed between two reads")
			case rightAnswer:
			}
		}
		if doubt != "" {
			return untold(doubt)
		}
		return switchingOff(t.rule, disproved(t.sound+", on both tables tried"))
	}
}

func dialectAssumptions() (assumptions []Assumption) {
	for _, t := range traps() {
		assumptions = append(assumptions, Assumption{Name: t.name, Claim: t.claim, plan: t.plan})
	}
	return append(assumptions, Assumption{Name: "with-runs", Claim: "A query may begin with WITH", plan: planWith})
}

func planWith(e *examination) judge {
	plain := e.query(firstTen("account"))
	with := e.query("WITH listed AS (SELECT id FROM account) SELECT id AS probe FROM listed ORDER BY id FETCH FIRST 10 ROWS ONLY")
	return func() catalog.Finding {
		switch {
		case trouble(plain) == "" && with.isRejected():
			return disproved("NetSuite rejected it (" + string(with.Fault) + "), and ran the same query without it")
		case trouble(plain, with) != "":
			return untold(trouble(plain, with))
		case plain.numbers(probeColumn) == nil:
			return untold(tooFewRows)
		case !slices.Equal(plain.numbers(probeColumn), with.numbers(probeColumn)):
			return disproved("it gave other rows than the same query without it")
		}
		// The rule exists for accounts on which this assumption fails.
		return switchingOff("cte-unsupported", held("it gave the same rows as the query without it"))
	}
}
