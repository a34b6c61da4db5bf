package lineage

import (
	"cmp"
	"slices"

	"nsx/internal/netsuite/model"
)

// Model returns what is known of the origin's table.
func (o Origin) Model() *model.Table { return model.Find(o.Table()) }

// Meaning returns what is known of the origin's column.
func (o Origin) Meaning() model.Meaning { return o.Model().Meaning(o.Name) }

// IsAmount reports whether the column is known to be money.
func (o Origin) IsAmount() bool { return o.Meaning().Unit != 0 }

// Needs reports whether amounts from the origin must share a dimension before they can be added.
func (o Origin) Needs(d model.Dimension) bool {
	switch unit := cmp.Or(o.Meaning().Unit, o.Model().Unit); {
	case unit == 0:
		return false
	case d == model.Currency:
		return unit != model.Base && !o.Ops.Has(Converted)
	case d == model.Subsidiary:
		return (unit != model.Foreign || o.Ops.Has(Converted)) && !o.Ops.Has(Consolidated)
	case d == model.MainLine:
		return o.Table() == model.Lines && o.Meaning().Sign == model.CreditsNegative
	}
	return slices.Contains(o.Model().Versions, d)
}

// DocumentFixes reports whether the amounts of one transaction or budget share a dimension.
// The lines of a journal can be in several subsidiaries.
func (o Origin) DocumentFixes(d model.Dimension) bool {
	kind := o.Model().Kind
	return d == model.Currency || kind == model.Budget || d == model.Subsidiary && (o.Table() == model.Transactions || kind == model.Link)
}

// SubsidiaryAt says where a query finds the subsidiary of the origin's rows.
func (o Origin) SubsidiaryAt() string { return cmp.Or(o.Model().SubsidiaryAt, o.Table()+".subsidiary") }

// IsSignedTotal reports whether the value is a transaction's total, or a sum of those, with the sign that NetSuite gives it.
func (o Origin) IsSignedTotal() bool {
	isOnlyConverted := o.Rates != nil && !o.Ops.Has(Negated|Multiplied|Divided|Divisor)
	keepsSign := !o.Ops.Has(Unsigned|Counted|Computed|Displayed) && (!o.Ops.Has(Scaled) || isOnlyConverted)
	return o.Table() == model.Transactions && model.Totals.Has(o.Name) && keepsSign
}

// IsMoney reports whether the value is still an amount, and not a count or a text made from one.
func (o Origin) IsMoney() bool { return !o.Ops.Has(Counted|Computed|Displayed) && o.IsAmount() }

// IsPosting reports whether the value is the ledger's own: an amount, a debit or a credit.
func (o Origin) IsPosting() bool {
	return o.IsMoney() && o.Meaning().Sign != 0 && o.Table() != model.Lines
}

// IsSnapshot reports whether the column holds today's state.
func (o Origin) IsSnapshot() bool { return o.Model().Snapshots.Has(o.Name) }

// NegativeTypes returns those of [Rows.Types] whose totals are negative. Beside sales, in a sum or as their credits, they are meant to be.
func (r *Rows) NegativeTypes(o Origin) []string {
	var negative, reducing []string
	for _, code := range r.Types(o) {
		switch t, _ := model.FindType(code); {
		case t.Total < 0:
			negative = append(negative, code)
		case t.Total > 0 && o.Ops.Has(Summed):
			return nil
		case t.Total > 0:
			reducing = append(reducing, t.ReducedBy)
		}
	}
	return slices.DeleteFunc(negative, model.Names(reducing).Has)
}

// KeepsValue reports whether the value is still one of the column's own, as it is after MAX or NVL.
func (o Origin) KeepsValue() bool {
	return !o.Ops.Has(Summed | Counted | Averaged | Displayed | Scaled | Computed)
}
