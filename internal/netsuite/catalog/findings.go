package catalog

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// Verdict is what came of testing an assumption on an account.
type Verdict string

// Untold means that the account gave too little evidence either way.
const (
	Held      Verdict = "held"
	Disproved Verdict = "disproved"
	Untold    Verdict = "could not be told"
)

// The assumptions that the ledger heeds.
const (
	ReportsByDate       = "reports-by-date"
	ReportsByFiscalYear = "reports-by-fiscal-year"
)

// FindingDays is how long findings count. NetSuite has two releases a year, and a preference can change at any time.
const FindingDays = 90

// Finding is the verdict on one assumption. It holds no name, id or amount of the account.
type Finding struct {
	Assumption string  `json:"assumption"`
	Verdict    Verdict `json:"verdict"`
	Why        string  `json:"why"`
	// RuleOff names the SuiteQL rule that the evidence shows to be wrong on this account, if any.
	RuleOff string `json:"rule_off,omitzero"`
}

// Findings are those of one run of `nsx doctor --account`.
type Findings []Finding

// Disprove reports whether an assumption was shown to be false.
func (f Findings) Disprove(assumption string) bool {
	return slices.ContainsFunc(f, func(one Finding) bool { return one.Assumption == assumption && one.Verdict == Disproved })
}

// RulesOff names the rules that the account has disproved.
func (f Findings) RulesOff() (rules []string) {
	for _, finding := range f {
		if finding.RuleOff != "" {
			rules = append(rules, finding.RuleOff)
		}
	}
	return rules
}

// Findings returns the latest findings, or none once they are too old.
func (c Cache) Findings(ctx context.Context) (findings Findings, err error) {
	now := time.Now()
	args := []any{c.scope, now.Add(-FindingDays * day).Unix(), now.Add(day).Unix()}
	err = c.each(ctx, `SELECT body FROM catalog_findings WHERE scope = ? AND at BETWEEN ? AND ?`, args, func(rows *sql.Rows) error {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, &findings)
	})
	return findings, err
}

// KeepFindings replaces all earlier findings, so a rule stays off only while the latest evidence is against it.
func (c Cache) KeepFindings(ctx context.Context, findings Findings) error {
	body, err := json.Marshal(findings)
	if err != nil {
		return err
	}
	return c.store.Update(ctx, schema, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, putFindings, c.scope, time.Now().Unix(), string(body))
		return err
	})
}
