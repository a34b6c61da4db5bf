package table

// Meaning is what a column's values stand for. It goes wherever the cells go.
type Meaning struct {
	Role Role `json:"role,omitzero"`
	// Source says where the values came from: "transaction.foreigntotal".
	Source string `json:"source,omitzero"`
	// Doubt is a warning about this column alone.
	Doubt string `json:"doubt,omitzero"`
	// Checks must all pass on a set of rows for their total to be right.
	Checks  []Check `json:"checks,omitzero"`
	Measure Measure `json:"measure,omitzero"`
}

// Measure is what the query that made a column of figures tells of all of them.
type Measure struct {
	// Currency names the one currency that they are in, if it is known.
	Currency string `json:"currency,omitzero"`
	// Sign is 1 if the usual figure is positive, -1 if it is negative, as income is in the ledger, and 0 if that is not known.
	Sign int `json:"sign,omitzero"`
	// Negated is set if they have the opposite sign to their source's.
	Negated bool `json:"negated,omitzero"`
	// Mean is set if each is an average, or a ratio of totals.
	Mean bool `json:"mean,omitzero"`
	// Caveats are what a total of them must say of itself, with semicolons between: "credits negative; tax lines included".
	Caveats string `json:"caveats,omitzero"`
}

// ReadsAs opens the line that says what a total measures, which has at most ReadingWidth characters.
const (
	ReadsAs      = "Reads as: "
	ReadingWidth = 200
)

// Role is what a number measures. The zero value is a plain quantity.
type Role string

// Rates and statistics have no total.
const (
	Money     Role = "money"
	Rate      Role = "rate"      // also a percentage or a unit price
	Statistic Role = "statistic" // an average, an extreme, a running total, a distinct count
)

// Hazard is a way for a total to be wrong.
type Hazard string

// The first six need the rows to agree on a value; Repeated and Nested need
// them not to overlap. The last three are about the column itself.
const (
	Currencies       Hazard = "currencies"
	Subsidiaries     Hazard = "subsidiaries"
	Books            Hazard = "books"
	BudgetCategories Hazard = "budget-categories"
	MainLines        Hazard = "main-lines"
	Signs            Hazard = "signs"
	Repeated         Hazard = "repeated"
	Nested           Hazard = "nested"
	NotNumbers       Hazard = "not-numbers"
	NotAdditive      Hazard = "not-additive"
	RefusedPart      Hazard = "refused-part"
)

// Check guards a column against one hazard. It carries its own copy of the
// evidence, a value for each row, so it still works after the column that gave
// the evidence is dropped. With neither evidence nor Pinned, any two rows fail it.
type Check struct {
	Hazard Hazard `json:"hazard"`
	// By names the columns that show the evidence to a reader.
	By []string `json:"by,omitzero"`
	// Pinned is the value that all rows have, where a query fixed it.
	Pinned string `json:"pinned,omitzero"`
	// Indirect is set if the evidence can prove rows alike but not different, as
	// one document proves one currency while two documents prove nothing.
	Indirect bool `json:"indirect,omitzero"`
	// Spoiled is set if each cell may be a wrong total already.
	Spoiled bool `json:"spoiled,omitzero"`
	// Keep is a condition that leaves only rows which may be added.
	Keep Condition `json:"keep,omitzero"`
	// Requery says how to ask the source for figures that can be added.
	Requery string `json:"requery,omitzero"`

	evidence *cells
}

// Condition picks the rows where a column has a value.
type Condition struct {
	Column string `json:"column"`
	Value  string `json:"value"`
}

// Seeing returns the check with a column as its evidence. For Repeated that is
// the key of what repeats; for Nested, each row's [Span].
func (c Check) Seeing(evidence *Column) Check {
	c.evidence = evidence.cells
	return c
}

func (c Check) at(row int) string {
	switch {
	case c.evidence != nil:
		return c.evidence.at(row)
	case c.Pinned != "":
		return c.Pinned
	}
	return markUnknown
}

func (c Check) needsAgreement() bool { return c.Hazard != Repeated && c.Hazard != Nested }

// Unit returns the currency of a cell as its source names it, or "".
func (c *Column) Unit(row int) string {
	for _, check := range c.Meaning.Checks {
		if unit := check.at(row); check.Hazard == Currencies && !check.Indirect && unit != markUnknown && unit != markExempt {
			return unit
		}
	}
	return ""
}
