package record

import (
	"slices"

	"nsx/internal/demo/company"
)

// Action is something that can be done to a record besides changing its fields.
type Action struct {
	ID         string `json:"id"`
	RecordType string `json:"recordType"`
}

const approve = "approve"

// Actions lists a type's actions. One that is listed is still unavailable to a record in the wrong state.
func (t Type) Actions() []Action {
	for _, approved := range []company.Type{company.Bill, company.PurchaseOrder, company.Journal} {
		if approved.Kind().RecordType == t.Name {
			return []Action{{approve, t.Name}}
		}
	}
	return nil
}

// Execute carries out an action on a record and returns the record's id.
func Execute(c *company.Company, t Type, recordID, actionID, parameters string) (int, error) {
	id, err := t.resolve(recordID)
	if err != nil {
		return 0, err
	}
	if _, err := parseOptional(parameters); err != nil {
		return 0, err
	}
	if !slices.Contains(t.Actions(), Action{actionID, t.Name}) {
		return 0, refused("The sample company has no action '%s' for %s.", actionID, t.Name)
	}
	pending := company.Find(c.Transactions, id)
	if pending.Approval != company.Pending {
		return 0, refused("The action '%s' is not available for this record.", actionID)
	}
	posts := pending.Type != company.PurchaseOrder
	if posts {
		if err := checkOpen(company.Find(c.Periods, pending.Period), pending.Type); err != nil {
			return 0, err
		}
	}
	pending.Approval, pending.Posting, pending.Modified = company.Approved, posts, c.Today
	pending.ModifiedBy = company.Controller
	return id, nil
}
