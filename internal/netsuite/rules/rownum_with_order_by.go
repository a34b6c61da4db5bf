package rules

var rownumWithOrderBy = Rule{
	Name: "rownum-with-order-by", Action: Deny,
	Summary:  "A ROWNUM filter in a block with ORDER BY",
	Effect:   "The result is some arbitrary rows, sorted, and not the top ones.",
	Advice:   "Put FETCH FIRST n ROWS ONLY after ORDER BY.",
	Wrong:    "SELECT foreigntotal FROM transaction WHERE type = 'CustInvc' AND currency = 1 AND ROWNUM <= 5 ORDER BY foreigntotal DESC",
	Right:    "SELECT foreigntotal FROM transaction WHERE type = 'CustInvc' AND currency = 1 ORDER BY foreigntotal DESC FETCH FIRST 5 ROWS ONLY",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for r := range rownumFilters(p) {
			if r.block.Sorted() && !p.under(r.block).sorted {
				p.report(r.term, p.quote(r.term)+" cuts the rows before they are sorted.", r.fetchLast(p)...)
			}
		}
	},
}
