//go:build unix

package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"nsx/internal/netsuite/rules"
)

// monthEnd is a correct query of 2 KB that gives every kind of rule something to read.
const monthEnd = `-- Income statement by subsidiary and department, with last year beside it
SELECT s.name AS subsidiary, BUILTIN.DF(tl.department) AS department, a.acctnumber, a.fullname,
       CASE a.accttype WHEN 'Income' THEN 'Revenue' WHEN 'COGS' THEN 'Cost of sales' ELSE 'Other' END AS section,
       SUM(CASE WHEN t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD') THEN -tal.amount ELSE 0 END) AS this_year,
       SUM(CASE WHEN t.trandate < TO_DATE('2026-01-01', 'YYYY-MM-DD') THEN -tal.amount ELSE 0 END) AS last_year,
       SUM(NVL(tal.debit, 0)) AS debits, SUM(NVL(tal.credit, 0)) AS credits,
       COUNT(DISTINCT t.id) AS documents, MAX(t.trandate) AS latest,
       ROUND(SUM(-tal.amount) / NULLIF(ABS(SUM(tl.quantity)), 0), 2) AS per_unit
FROM transactionaccountingline tal
JOIN transaction t ON t.id = tal.transaction
JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline
JOIN account a ON a.id = tal.account
JOIN subsidiary s ON s.id = tl.subsidiary
JOIN accountingperiod p ON p.id = t.postingperiod
LEFT JOIN customer c ON c.id = t.entity AND c.isinactive = 'F'
LEFT JOIN (SELECT item, MAX(rate) AS highest FROM transactionline WHERE mainline = 'F' GROUP BY item) r ON r.item = tl.item
WHERE tal.posting = 'T' AND tal.accountingbook = 1
  AND a.accttype IN ('Income', 'OthIncome', 'COGS', 'Expense', 'OthExpense')
  AND t.type IN ('CustInvc', 'CustCred', 'CashSale', 'VendBill', 'VendCred', 'Journal')
  AND p.startdate BETWEEN TO_DATE('2025-01-01', 'YYYY-MM-DD') AND TO_DATE('2026-12-01', 'YYYY-MM-DD')
  AND (c.category IS NULL OR c.category <> 7) /* leave out intercompany customers */
  AND NVL(t.memo, ' ') NOT LIKE '%reclass%'
  AND NOT EXISTS (SELECT 1 FROM nexttransactionlinelink k WHERE k.previousdoc = t.id AND k.linktype = 'Reversal')
GROUP BY s.name, BUILTIN.DF(tl.department), a.acctnumber, a.fullname, a.accttype
HAVING ABS(SUM(tal.amount)) > 0.005 AND COUNT(DISTINCT t.id) > 0
ORDER BY s.name, a.acctnumber, this_year DESC NULLS LAST
FETCH FIRST 500 ROWS ONLY`

// BenchmarkCheckSuiteQL parses and checks a query in this process. The target
// for 2 KB is a node/check of at least 150.
func BenchmarkCheckSuiteQL(b *testing.B) {
	for _, copies := range []int{1, 10, 100} {
		query := strings.Join(slices.Repeat([]string{"(" + monthEnd + ")"}, copies), "\nUNION ALL\n")
		b.Run(fmt.Sprintf("%dKB", (len(query)+500)/1000), func(b *testing.B) {
			var starts []time.Duration
			for range 9 {
				_, took := node(b, "").run(b)
				starts = append(starts, took)
			}
			b.ReportAllocs()
			for b.Loop() {
				if report := rules.Check(query, rules.Options{}); report.Verdict != rules.Allow {
					b.Fatal(report.Findings)
				}
			}
			b.ReportMetric(millis(median(starts)), "baseline-ms")
			b.ReportMetric(float64(median(starts))*float64(b.N)/float64(b.Elapsed()), "node/check")
		})
	}
}
