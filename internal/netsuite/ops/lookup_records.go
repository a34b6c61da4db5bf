package ops

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/op"
	"nsx/internal/table"
)

// anyRecord is the "what" that searches customers, vendors and items together.
const anyRecord = "names"

// recordKinds returns the kinds of record that a look-up searches. It is nil for a section of the cache.
func recordKinds(request lookupRequest) []resolve.Dimension {
	what := catalog.Fold(cmp.Or(request.Kind, request.What))
	for _, kind := range ledger.RecordKinds() {
		if strings.TrimSuffix(what, "s") == string(kind) {
			return []resolve.Dimension{kind}
		}
	}
	if what == anyRecord {
		return ledger.RecordKinds()
	}
	return nil
}

func findRecords(ctx context.Context, env *op.Env, account *guard.Request, request lookupRequest, kinds []resolve.Dimension, note string) (op.Answer, error) {
	const usualHits = 10
	source, err := newLedgerSource(ctx, env, account, false)
	if err != nil {
		return nil, err
	}
	found, err := ledger.New(ledger.Facts{}, source).Find(ctx, request.Words, kinds...)
	if ledger.IsUsage(err) {
		return nil, op.Usage(err)
	}
	if err != nil {
		return nil, err
	}
	shown := found.Matches[:min(len(found.Matches), cmp.Or(request.Limit, usualHits))]
	column := func(name string, cell func(resolve.Match) string) *table.Column {
		var cells table.Builder
		for _, match := range shown {
			cells.Add(cell(match))
		}
		return cells.Build(name, table.Text)
	}
	hits := table.New(
		column("kind", func(m resolve.Match) string { return string(m.Kind) }),
		column("id", func(m resolve.Match) string { return m.ID }),
		column("code", func(m resolve.Match) string { return m.Code }),
		column("name", func(m resolve.Match) string { return m.Name }),
		column("fit", func(m resolve.Match) string {
			if m.Inactive {
				return string(m.Fit) + ", inactive"
			}
			return string(m.Fit)
		}),
	)
	hits.Notes = found.Refusals
	switch more := len(found.Matches) - len(shown); {
	case len(shown) == 0:
		hits.Notes = append(hits.Notes, "No name is like that. Try one word of it.")
	case found.IsCut:
		hits.Notes = append(hits.Notes, "Many more fit as well; give more of the name.")
	case more > 0:
		hits.Notes = append(hits.Notes, fmt.Sprintf("%d more fit less well; limit shows them.", more))
	}
	if note != "" {
		hits.Notes = append(hits.Notes, note)
	}
	return op.Table{Table: hits}, nil
}
