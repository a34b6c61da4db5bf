package rules

import (
	"nsx/internal/netsuite/lineage"
	"nsx/internal/table"
)

var transactionlineSumUnfiltered = Rule{
	Name: "transactionline-sum-unfiltered", Action: Warn,
	Summary:  "Line amounts summed with no test of the kind of line",
	Effect:   "Debits offset credits, so the total is zero, or double under ABS.",
	Advice:   "Pick the lines by account or by sign. Except on journals, where every line is a main line, mainline = 'F' does too, and taxline = 'F' leaves out tax.",
	Wrong:    "SELECT -SUM(tl.foreignamount) AS billed FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE t.type = 'CustInvc' AND t.currency = 1",
	Right:    "SELECT -SUM(tl.foreignamount) AS billed FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.mainline = 'F'",
	Evidence: publicCode,

	hazard: table.MainLines,
	check: func(p *pass) {
		p.reportSums(func(s lineage.Sum) bool { return s.LinesCancel() || s.PostingsCancel() }, "adds both sides of each transaction, which cancel.")
	},
}
