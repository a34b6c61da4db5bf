package rules

import "nsx/internal/netsuite/lineage"

var transactionlineSumUnfiltered = Rule{
	Name: "transactionline-sum-unfiltered", Action: Warn,
	Summary:  "Line amounts summed with no test of the kind of line",
	Effect:   "The main line offsets the others, so the total is zero, or double under ABS.",
	Advice:   "Add mainline = 'F', and taxline = 'F' to leave out tax.",
	Wrong:    "SELECT -SUM(tl.foreignamount) AS billed FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE t.type = 'CustInvc' AND t.currency = 1",
	Right:    "SELECT -SUM(tl.foreignamount) AS billed FROM transactionline tl JOIN transaction t ON t.id = tl.transaction WHERE t.type = 'CustInvc' AND t.currency = 1 AND tl.mainline = 'F'",
	Evidence: publicCode,

	check: func(p *pass) { p.reportSums(lineage.Sum.LinesCancel, "adds main lines and item lines together.") },
}
