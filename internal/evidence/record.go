package evidence

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/config"
	"nsx/internal/run"
	"nsx/internal/workbook"
)

// format is raised when a release can no longer read the bundles of a later one.
const format = 1

// record is run.json: what a run was given, and what it read.
type record struct {
	Format  int                 `json:"format"`
	Version string              `json:"nsx_version"`
	Recipe  string              `json:"recipe"`
	Given   map[string][]string `json:"parameters"`
	Began   time.Time           `json:"began"`
	Scope   config.Scope        `json:"scope"`
	Calls   []call              `json:"calls"`
	// Inputs has the bundle's name for each of the user's files, by the name that the run was given.
	Inputs map[string]string `json:"inputs,omitempty"`
	// Tables are the ids of earlier results that the run was given.
	Tables []string `json:"tables,omitempty"`
	// Book is the workbook without its tables, and Remarks has one for each of its sheets.
	Book    workbook.Book `json:"book"`
	Remarks []remarks     `json:"remarks"`
}

// call is a read that the run needed. Its pages are the calls as they were really sent.
type call struct {
	run.Made
	Pages []page `json:"pages,omitempty"`
}

type page struct {
	ID        string         `json:"id"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
}

// remarks are the warnings on a sheet, which depend on when it was made.
type remarks struct {
	Doubts []string `json:"doubts,omitempty"`
	Stale  string   `json:"stale,omitzero"`
}
