package query

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/netsuite/faults"
)

// explainMissing adds to NetSuite's "not found" that the gap may be the sample company's own.
// A table that a real account would withhold too gets NetSuite's words alone.
func (e *Engine) explainMissing(err error) error {
	const note = "%w (The sample company has only some of NetSuite's %s, so this says nothing of a real account.)"
	switch fault := faults.Classify(err.Error(), nil); {
	case fault.Class == faults.BadField:
		return fmt.Errorf(note, err, "columns")
	case fault.Class == faults.HiddenTable && !e.withholds(fault.Subject):
		return fmt.Errorf(note, err, "tables")
	}
	return err
}

// withholds reports whether the role, or the lack of OneWorld, keeps a table from queries.
func (e *Engine) withholds(table string) bool {
	isTable := func(name string) bool { return strings.EqualFold(name, table) }
	return slices.ContainsFunc(e.hidden, isTable) || !e.company.OneWorld && isTable("subsidiary")
}
