package results

// Caption is what a sheet says above a result's rows. It is untrusted text.
type Caption struct {
	Title  string `json:"title,omitzero"`
	Entity string `json:"entity,omitzero"`
	Period string `json:"period,omitzero"`
	// State is the period's: "closed", "open".
	State    string `json:"state,omitzero"`
	Currency string `json:"currency,omitzero"`
	// IsTop is set if only the largest rows were asked for, so that the others are not missed.
	IsTop bool `json:"is_top,omitzero"`
	// Tie is what came of comparing the figures with NetSuite's own, if that was tried.
	Tie Tie `json:"tie,omitzero"`
}

// Tie is the worst outcome of a result's proofs.
type Tie string

// NotTied means that a comparison could not be made.
const (
	Tied    Tie = "tied"
	NotTied Tie = "not tied"
	Differs Tie = "differs"
)

// Line is a line of a statement. Each but a heading stands for the table's next row.
type Line struct {
	// Kind is heading, item, subtotal, total or ratio. A subtotal adds the deeper lines above it.
	Kind    string `json:"kind"`
	Depth   int    `json:"depth,omitzero"`
	Heading string `json:"heading,omitzero"`
}

// Total is a row of totals under a list.
type Total struct {
	Label string `json:"label"`
	// Cells are by the column's name.
	Cells map[string]string `json:"cells"`
}
