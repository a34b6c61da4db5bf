//go:build unix

package bench

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dustin/go-humanize"

	"nsx/internal/audit"
	"nsx/internal/config"
	"nsx/internal/store"
)

// folderWithEvents returns a data folder whose log holds so many thousand events of typical queries.
func folderWithEvents(b *testing.B, thousands int) string {
	b.Helper()
	dir := b.TempDir()
	s := store.New(dir)
	defer s.Close()
	before := audit.Event{
		Kind: audit.Before, CallID: "toolu_01A09q90qw90lq917835lq9", Session: "a774d583-213c-4b4e-a4a5-d53d24cc259d", Tool: "ns_runCustomSuiteQL",
		Scope: config.Defaults().Scope("netsuite"), Arguments: []byte(typicalQuery), Decision: "pass",
	}
	after := before
	after.Kind, after.Decision, after.Outcome, after.ResultID, after.Rows = audit.After, "", "complete", "r_7f3a2c", new(240)
	batch := slices.Repeat([]audit.Event{before, after}, 500)
	for range thousands {
		if err := audit.New(s).Append(b.Context(), batch...); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

// BenchmarkMillionEvents holds a long log against a short one. A hook should
// have a ratio of 1. Verify should have one of 10, and the same peak at both sizes.
func BenchmarkMillionEvents(b *testing.B) {
	long, tenth := folderWithEvents(b, 1000), folderWithEvents(b, 100)
	verify := func(dir string, events int64) process {
		return nsx(b, dir, "audit", "verify").wanting(fmt.Sprintf("holds: %s events", humanize.Comma(events)))
	}
	b.Run("VerifyAgainst100000", func(b *testing.B) {
		compare(b, verify(long, 1_000_000), verify(tenth, 100_000))
		b.ReportMetric(verify(tenth, 100_000).peakMB(b), "baseline-peak-MB")
	})
	b.Run("BeforeCallAgainstEmpty", func(b *testing.B) {
		before := func(dir string) process {
			return hook(b, dir, "pre", "ns_runCustomSuiteQL", typicalQuery, "").wanting("updatedInput")
		}
		compare(b, before(long), before(b.TempDir()))
	})
}
