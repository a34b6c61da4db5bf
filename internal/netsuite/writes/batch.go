package writes

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/guard"
	"nsx/internal/store"
)

// JournalsTool is the gateway's own tool that posts a batch of writes.
const JournalsTool = "nsx_journals"

// CheckAgent denies a subagent that may never write.
func CheckAgent(request *guard.Request) guard.Decision {
	if refusal := checkAgent(request); refusal != nil {
		return refusal.decision()
	}
	return guard.Decision{}
}

// Place words where a request's writes go, as their prompts do.
func Place(ctx context.Context, request *guard.Request) string {
	reported := *request
	noteReported(ctx, &reported)
	return place(reported.Scope)
}

// Warnings returns those of a prompt.
func Warnings(asked guard.Decision) []string {
	return slices.DeleteFunc(strings.Split(asked.Reason, "\n"), func(line string) bool { return !strings.HasPrefix(line, "Warning: ") })
}

// IsAltered reports whether a policy has rewritten or masked a write, so that only its own prompt may describe it.
func IsAltered(asked guard.Decision) bool {
	return asked.Input != nil || slices.Contains(asked.Rules, "masked-input")
}

// Money words an amount as a prompt does: 48,250.00 USD.
func Money(amount udecimal.Decimal, currencyLabel string) string {
	return currency{label: currencyLabel}.amount(amount)
}

// Decimals is how many a currency's amounts have.
func Decimals(currencyLabel string) int { return currency{label: currencyLabel}.decimals() }

// Quote cites untrusted text in a prompt.
func Quote(text string) string { return quote(text, nameWidth) }

// UnknownCreates returns the creates on the request's account, by anyone, whose
// outcome is unknown and whose externalId begins in some way.
func UnknownCreates(ctx context.Context, request *guard.Request, opening string) ([]*Write, error) {
	db, err := request.Store.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	list, err := selectWrites(ctx, db, withinScopeSQL+` AND state = ?2 AND substr(external_id, 1, length(?3)) = ?3 ORDER BY seq`,
		accountKey(request.Scope), Unknown, opening)
	return list, request.Store.Explain(store.State, err)
}

// MayCommit reports whether a write's answer was lost too recently for a look-up to rule it out.
func (w *Write) MayCommit(now time.Time) bool { return w.waitLeft(now) > 0 }

// Differs reports whether the record was read back, and is not what was sent.
func (w *Write) Differs() bool { return w.ReadBack == readDiffers }
