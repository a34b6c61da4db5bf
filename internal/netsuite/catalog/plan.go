package catalog

import (
	"context"
	"slices"

	"nsx/internal/guard"
)

// State says how far a list can be relied on.
type State string

// A list is Unavailable if it was never fetched and the role may not fetch it.
const (
	Fresh       State = "fresh"
	Stale       State = "stale"
	Missing     State = "missing"
	Unavailable State = "unavailable"
)

// Standing is the state of one list, without its entries.
type Standing struct {
	List
	State State
	// Days is how long the list stays fresh.
	Days int
	// Call fetches the list. Its Tool is "" if the role may not.
	Call guard.Call
	// Limit says what the role or the account lacks for this list, if anything.
	Limit string
}

// Due reports whether the list should be fetched, and can be.
func (s Standing) Due() bool { return s.State != Fresh && s.Call.Tool != "" }

// coreTables are those that most finance queries read. Their fields are
// fetched up front; any other table's, when a query first needs them.
func coreTables() []string {
	return []string{
		"transaction", "transactionline", "transactionaccountingline", "account", "accountingperiod", "customer", "vendor",
		"subsidiary", "department", "item", "budgets", "budgetsmachine", "nexttransactionlinelink",
	}
}

// Status returns the standing of every section, and of each list of fields
// that is cached or that a first session should fetch.
func (c Cache) Status(ctx context.Context) ([]Standing, error) {
	cached, err := c.inventory(ctx)
	if err != nil {
		return nil, err
	}
	role, err := c.role(ctx)
	if err != nil {
		return nil, err
	}
	var status []Standing
	for _, section := range Sections() {
		for _, list := range listsOf(section, cached, role) {
			status = append(status, c.standing(list, role))
		}
	}
	return status, nil
}

// Standing returns the standing of one list.
func (c Cache) Standing(ctx context.Context, key Key) (Standing, error) {
	list, err := c.Get(ctx, key)
	if err != nil {
		return Standing{}, err
	}
	role, err := c.role(ctx)
	return c.standing(list, role), err
}

func (c Cache) standing(list List, role role) Standing {
	standing := Standing{List: list, State: Missing, Days: list.Section.Days(c.overrides), Call: role.call(list.Key), Limit: role.limit(list.Key)}
	switch {
	case list.Fresh() && !role.canImprove(list):
		standing.State = Fresh
	case list.Cached():
		standing.State = Stale
	case standing.Call.Tool == "":
		standing.State = Unavailable
	}
	return standing
}

func listsOf(section Section, cached []List, role role) []List {
	lists := slices.DeleteFunc(slices.Clone(cached), func(l List) bool { return l.Section != section })
	if !section.PerSubject() && len(lists) == 0 {
		return []List{{Key: Key{Section: section}}}
	}
	if section != Fields {
		return lists
	}
	for _, table := range coreTables() {
		if !role.hidden(table) && !slices.ContainsFunc(lists, func(l List) bool { return l.Subject == table }) {
			lists = append(lists, List{Key: Fields.Of(table)})
		}
	}
	return lists
}

// Due returns the standing, with its call, of each of these sections that should
// be fetched and can be. The calls do not depend on each other. If one fails
// for a column or a table that the account lacks, Due then gives another.
func (c Cache) Due(ctx context.Context, sections ...Section) ([]Standing, error) {
	status, err := c.Status(ctx)
	return slices.DeleteFunc(status, func(s Standing) bool { return !s.Due() || !slices.Contains(sections, s.Section) }), err
}
