package catalog

import "context"

// Basis says how a fact of the profile is known.
type Basis string

// Known is what the account said; Inferred is what nsx made of names or transactions.
const (
	Known    Basis = "known"
	Inferred Basis = "inferred"
	Unknown  Basis = "unknown"
)

// Profile is what someone must know of an account before asking it anything.
type Profile struct {
	Identity     Identity
	Subsidiaries Tree
	Books        []Book
	Currencies   []Currency
	// SoleCurrency is the base currency of an account without subsidiaries.
	SoleCurrency     string
	Calendar         Calendar
	BudgetCategories []BudgetCategory
	Approvals        List
	Findings         Findings
}

// Profile returns as much of the profile as is cached.
func (c Cache) Profile(ctx context.Context) (p Profile, err error) {
	if p.Identity, err = c.Identity(ctx); err != nil {
		return p, err
	}
	if p.Subsidiaries, err = c.Subsidiaries(ctx); err != nil {
		return p, err
	}
	if p.Books, err = c.Books(ctx); err != nil {
		return p, err
	}
	if p.Currencies, err = c.Currencies(ctx); err != nil {
		return p, err
	}
	if p.SoleCurrency, err = c.SoleCurrency(ctx); err != nil {
		return p, err
	}
	if p.Calendar, err = c.Calendar(ctx); err != nil {
		return p, err
	}
	if p.BudgetCategories, err = c.BudgetCategories(ctx); err != nil {
		return p, err
	}
	if p.Findings, err = c.Findings(ctx); err != nil {
		return p, err
	}
	p.Approvals, err = c.Load(ctx, Approvals)
	return p, err
}

// WithApprovals lists the transaction types that had an approval status in the past year.
func (p Profile) WithApprovals() []string {
	var types []string
	for _, entry := range p.Approvals.Entries() {
		if entry.Is(Approved) {
			types = append(types, entry.ID)
		}
	}
	return types
}
