// Package lineage follows the values of a query back to the table columns that
// they come from, and asks the model whether they can be added up.
package lineage

import (
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Analysis is a query resolved against NetSuite's tables. It is not safe for concurrent use.
type Analysis struct {
	*suiteql.Analysis
	rows map[*suiteql.Block]*Rows
	sums []Sum
	// Directory is nil if nothing is known of the account.
	Directory model.Directory
	common    map[string][]model.Record
}

// Analyze resolves the names of a query.
func Analyze(q *suiteql.Query) *Analysis {
	return &Analysis{Analysis: suiteql.ResolveWith(q, tableHas), rows: map[*suiteql.Block]*Rows{}}
}

func tableHas(table, column string) suiteql.Certainty {
	switch meaning := model.Find(table).Meaning(column); {
	case !meaning.Columns.Has(column):
		return suiteql.MayHave
	case meaning.Unconfirmed:
		return suiteql.LikelyHas
	}
	return suiteql.Has
}

func kindOf(rel *suiteql.Relation) model.Kind { return model.Find(rel.Table).Kind }

// DocumentOf returns the field that holds the id of a relation's transaction or budget.
func DocumentOf(rel *suiteql.Relation) suiteql.Field {
	if rel.Table == model.Transactions || rel.Table == model.Budgets {
		return rel.Field("id")
	}
	if joins := model.Find(rel.Table).Joins; len(joins) > 0 {
		return rel.Field(joins[0].Column)
	}
	return rel.Field("transaction")
}

// documentsOf is DocumentOf with both ends of a link, which share their currency and subsidiary.
func documentsOf(rel *suiteql.Relation) []suiteql.Field {
	if kindOf(rel) == model.Link {
		return []suiteql.Field{rel.Field("previousdoc"), rel.Field("nextdoc")}
	}
	return []suiteql.Field{DocumentOf(rel)}
}
