package lineage

import (
	"cmp"
	"slices"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// Unit is the currency of an amount where it is read, after any conversion.
type Unit struct {
	// Kind is zero once the amount is consolidated, or if its currency cannot be told.
	Kind model.Unit
	// Currencies names those that its rows can be in. It is nil if they are not known.
	Currencies []string
}

// Currency returns the name of the one currency, or "".
func (u Unit) Currency() string {
	if len(u.Currencies) != 1 {
		return ""
	}
	return u.Currencies[0]
}

// Unit returns the currency that an origin's amounts are in.
func (r *Rows) Unit(o Origin) Unit {
	kind := o.Meaning().Unit
	isUndone := slices.ContainsFunc(o.Rates, func(rate Origin) bool { return rate.Ops.Has(Divisor) })
	switch {
	case isUndone || o.Ops.Has(Consolidated|Resized|Multiplied) || kind == model.Disputed || kind == 0:
		return Unit{}
	case o.Ops.Has(Converted):
		kind = model.Base
	}
	return Unit{Kind: kind, Currencies: r.currencies(o, kind)}
}

func (r *Rows) currencies(o Origin, kind model.Unit) []string {
	if r.a.Directory == nil {
		return nil
	}
	named := func(list string) []string {
		if names := r.Pick(o, list).Values(model.CurrencyName); !slices.Contains(names, "") {
			return names
		}
		return nil
	}
	switch {
	case kind == model.Foreign || len(r.a.Records(model.Currencies)) == 1:
		return named(model.Currencies)
	case o.Model().Kind != model.Budget:
		return named(model.Subsidiaries)
	case len(named(model.Currencies)) == 1:
		return named(model.Currencies)
	case named(model.Categories) != nil:
		return named(model.Categories)
	case len(r.Pick(o, model.Categories).Values(model.CurrencyName)) > 1: // global and local ones
		return nil
	}
	return named(model.Subsidiaries)
}

// soleValue returns the one value of a dimension that the account's lists leave to an origin's rows, or "".
func (r *Rows) soleValue(o Origin, d model.Dimension) string {
	var pick Pick
	switch {
	case r.a.Directory == nil:
		return ""
	case d == model.Subsidiary:
		return Unit{Currencies: r.currencies(o, model.Base)}.Currency()
	case d == model.Currency:
		pick = r.Pick(o, model.Currencies)
	case d == model.Category:
		pick = r.Pick(o, model.Categories)
	case d == model.Book:
		// An adjustment-only book holds differences, which are meant to be added to its base.
		pick = r.Pick(o, model.Books)
		pick.Records = slices.DeleteFunc(slices.Clone(pick.Records), func(book model.Record) bool {
			return pick.Tested && model.ValueOf(book, "isadjustmentonly") == "T"
		})
	}
	if len(pick.Records) != 1 {
		return ""
	}
	return model.ValueOf(pick.Records[0], "id")
}

// MixesCurrencies reports whether the account's lists show that an origin's amounts in one group of b can be in several currencies.
func (r *Rows) MixesCurrencies(b *suiteql.Block, o Origin) bool {
	unit, d := r.Unit(o), model.Currency
	if unit.Kind == model.Base {
		d = model.Subsidiary
	}
	return len(unit.Currencies) > 1 && !r.holds(b, o, d) && !r.holds(b, o, model.Document) && !r.IsGrouped(b, func(f suiteql.Field) bool { return f.Name == "tranid" })
}

// Categories returns the parts of the statements that an origin's accounts are in, or nil if no condition picks accounts.
func (r *Rows) Categories(o Origin) []model.AccountCategory {
	pick := r.Pick(o, model.Accounts)
	if !pick.Narrowed() {
		return nil
	}
	var categories []model.AccountCategory
	for _, account := range pick.Records {
		if category := model.AccountType(model.ValueOf(account, "accttype")).Category(); !slices.Contains(categories, category) {
			categories = append(categories, category)
		}
	}
	return categories
}

// PickedTypes returns the types that an origin's transactions can have, or nil if conditions do not name them.
func (r *Rows) PickedTypes(o Origin) []*model.TransactionType {
	pick := r.Pick(o, model.Types)
	if !pick.Sure || len(pick.Records) > len(pick.All)/2 {
		return nil
	}
	var types []*model.TransactionType
	for _, record := range pick.Records {
		if t, ok := record.(*model.TransactionType); ok {
			types = append(types, t)
		}
	}
	return types
}

// StoredSign returns the sign that an origin's values usually have before they are negated: 1, -1, or 0 for either.
func (r *Rows) StoredSign(o Origin) int {
	var signs []int
	switch {
	case o.Ops.Has(Counted | Computed | Displayed | Multiplied):
	case o.Ops.Has(Unsigned), o.Model().Kind == model.Budget && o.IsAmount():
		return 1
	case o.Table() == model.Transactions && model.Totals.Has(o.Name):
		for _, t := range r.PickedTypes(o) {
			signs = append(signs, t.Total)
		}
	case o.Model().IsLedgerAmount(o.Name) && r.Categories(o) != nil:
		isContra := !slices.ContainsFunc(r.Pick(o, model.Accounts).Records, func(account model.Record) bool { return !model.IsContra(account) })
		for _, category := range r.Categories(o) {
			signs = append(signs, category.Sign())
			if isContra {
				signs[len(signs)-1] *= -1
			}
		}
	case o.Table() == model.Lines && (o.Name == "quantity" || o.Model().IsLedgerAmount(o.Name) && r.isItemLine(o)):
		for _, t := range r.PickedTypes(o) {
			signs = append(signs, t.Lines)
		}
	}
	if len(signs) == 0 || slices.Min(signs) != slices.Max(signs) {
		return 0
	}
	return signs[0]
}

func (r *Rows) isItemLine(o Origin) bool {
	main, _ := r.PinnedFor(o, o.Relation.Field("mainline"))
	return main == "F" || main == "" && r.IsFiltered(o, "item", "itemtype")
}

// Turn is -1 if the value was negated, and otherwise 1.
func (o Origin) Turn() int {
	if o.Ops.Has(Negated) {
		return -1
	}
	return 1
}

// Header returns the transaction table that an origin's rows belong to, or nil.
func (r *Rows) Header(o Origin) *suiteql.Relation { return r.describing(o, model.Transactions) }

// Line returns the table of lines that an origin's rows are, or belong to, or nil.
func (r *Rows) Line(o Origin) *suiteql.Relation { return r.describing(o, model.Lines) }

func (r *Rows) describing(o Origin, table string) *suiteql.Relation {
	if o.Table() == table {
		return o.Relation
	}
	for _, rel := range r.Tables {
		if rel.Table == table && o.Relation != nil && r.describes(rel, o.Relation) {
			return rel
		}
	}
	return nil
}

// ReadsToday reports whether an amount is today's state, or its rows are picked by that.
func (r *Rows) ReadsToday(o Origin) bool {
	return o.IsSnapshot() || r.testsOf(o, func(f suiteql.Field) bool {
		return f.Name != "" && model.Find(f.Table()).Snapshots.Has(f.Name) && r.describes(f.Relation, o.Relation)
	}) != nil
}

// Unconditional returns the origin without the conditions of the CASE that chose it.
func (o Origin) Unconditional() Origin {
	o.conditions = nil
	return o
}

// Under returns the origin where another, such as its rate, is chosen by a CASE.
func (o Origin) Under(other Origin) Origin {
	o.conditions = cmp.Or(other.conditions, o.conditions)
	return o
}

// ReadsLike reports whether two origins are the same column under the same conditions.
func (o Origin) ReadsLike(other Origin) bool {
	return o.Field == other.Field && o.conditions == other.conditions
}
