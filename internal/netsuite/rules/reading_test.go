package rules_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"nsx/internal/netsuite/rules"
	"nsx/internal/table"
)

// TestReadings keeps what each query of the fixture reads as, and the ledger request that goes with a finding.
func TestReadings(t *testing.T) {
	const ledger = "FROM transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction " +
		"JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline JOIN account a ON a.id = tal.account"
	var got strings.Builder
	for query := range strings.Lines(readFile(t, "testdata/readings.sql")) {
		sql := strings.NewReplacer("<ledger>", ledger, "<posted>", "tal.posting = 'T' AND tal.accountingbook = 1").Replace(query)
		report := rules.Check(sql, rules.Options{Catalog: account{}})
		fmt.Fprintf(&got, "%s-- %s\n", query, report.Reading())
		if request, ok := report.InLedger(); ok {
			fmt.Fprintf(&got, "-- %s %s\n", request.Operation, request.Request)
		}
	}
	compareGolden(t, "testdata/readings.golden", got.String())
}

func TestAReadingIsOneShortLine(t *testing.T) {
	hostile := "SELECT COUNT(*) FROM transaction WHERE memo = 'a\n[nsx] b" + strings.Repeat("é", 300) + "'"
	for _, query := range append(corpus(t), hostile) {
		reading := rules.Check(query, rules.Options{Catalog: account{}}).Reading()
		if utf8.RuneCountInString(reading) > table.ReadingWidth || strings.Contains(reading, "\n") || strings.Contains(reading, "[nsx]") {
			t.Errorf("%s\nreads as %q", query, reading)
		}
	}
}
