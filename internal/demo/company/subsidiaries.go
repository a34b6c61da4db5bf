package company

// Ids of the subsidiaries. Halvermoor has the first three, and Single the first.
const (
	US = iota + 1
	UK
	Europe
	Japan
	Germany
	// Retail is inactive, and still has balances.
	Retail
	Elimination

	// Root is the parent of all others.
	Root = US
)

// Ids of the consolidated views.
const (
	// Consolidated is the whole company in Root's currency.
	Consolidated = -1
	// ConsolidatedUK is, in Group, UK and its children in pounds.
	ConsolidatedUK = -2
)

// Subsidiary is a legal entity, with the base currency of its ledger.
type Subsidiary struct {
	Named
	Parent   int
	Currency int
	Country  string
	// TaxBasisPoints is the tax on its sales: 2000 is 20%.
	TaxBasisPoints int64
	Elimination    bool
	Inactive       bool
}

// View is a parent together with all below it, as reports offer it. Its id is negative.
type View struct {
	Named
	Parent int
}

// View returns the consolidated view with the id, or nil.
func (c *Company) View(id int) *View {
	for _, view := range c.Views {
		if view.ID == id {
			return view
		}
	}
	return nil
}

func (c *Company) addView(id, parent int) {
	c.Views = append(c.Views, &View{Named{id, c.NameOf("subsidiary", parent) + " (Consolidated)"}, parent})
}

// BaseCurrency returns the currency of a subsidiary's ledger, or of a consolidated view.
func (c *Company) BaseCurrency(subsidiary int) int {
	if view := c.View(subsidiary); view != nil {
		subsidiary = view.Parent
	}
	return Find(c.Subsidiaries, subsidiary).Currency
}

// Within reports whether a subsidiary is a parent or lies below it.
func (c *Company) Within(subsidiary, parent int) bool {
	for subsidiary != 0 && subsidiary != parent {
		subsidiary = Find(c.Subsidiaries, subsidiary).Parent
	}
	return subsidiary != 0
}
