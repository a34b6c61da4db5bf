// Package workbook turns figures, checks and their sources into a file for people.
package workbook

import (
	"time"

	"nsx/internal/results"
	"nsx/internal/table"
)

// Book is all that a workbook says. Every text in it may come from a user or a server.
type Book struct {
	Title string
	// Caption says whose figures they are, and for when. It is that of the first sheet that has one.
	Caption results.Caption
	Made    time.Time
	Figures []Figure
	Checks  []Check
	Sheets  []Sheet
	// Sources are the results behind the sheets and checks, down to the calls, each once.
	Sources []results.Result
}

// Figure is a headline figure.
type Figure struct {
	Label string `json:"label"`
	// Amount is a plain decimal, or "" if it is not known.
	Amount   string `json:"amount"`
	Currency string `json:"currency,omitzero"`
}

// State is what came of a check.
type State string

// NotRun means that nothing was compared.
const (
	Passed State = "passed"
	Failed State = "failed"
	NotRun State = "not run"
)

// Check is one check with its outcome.
type Check struct {
	Name  string `json:"name"`
	State State  `json:"state"`
	// Detail says what was found, or why the check was not run.
	Detail string `json:"detail,omitzero"`
	// Results are the ids of those that it looked at. A sheet may show them.
	Results []string `json:"results,omitzero"`
}

// Sheet is a tab that shows one saved result.
type Sheet struct {
	Name string
	// Result has the caption and, for a statement, the outline. Without an outline the rows are a list.
	Result results.Result
	// Table has the doubts. It is nil if the result could not be made, and Notes then say why.
	Table *table.Table
	Notes []string
	Chart Chart

	// caption is the result's, or else what its sources tell.
	caption results.Caption
	// mayTotal is set unless an operation that knows the rows better has chosen their totals.
	mayTotal bool
}

// Chart is a kind of chart, or "" for none.
type Chart string

// Trend draws the figures over the periods, and Variance draws the largest changes as bars.
const (
	Trend    Chart = "trend"
	Variance Chart = "variance"
)
