package catalog

import (
	"context"
	"database/sql"
	"slices"
	"time"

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
	standing := Standing{List: list, State: Missing, Days: list.Section.Days(c.overrides), Call: role.call(list.Key)}
	switch {
	case list.Fresh():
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

// role is what is known of the limits of the connector's role.
type role struct {
	tables  List
	refused map[refusal]bool
}

type refusal struct {
	section Section
	source  string
}

func (c Cache) role(ctx context.Context) (role, error) {
	tables, err := c.Load(ctx, Tables)
	r := role{tables: tables, refused: map[refusal]bool{}}
	if err != nil {
		return r, err
	}
	return r, c.each(ctx, `SELECT section, source, at FROM catalog_refusals WHERE scope = ?`, []any{c.scope}, func(rows *sql.Rows) error {
		var refused refusal
		var at int64
		err := rows.Scan(&refused.section, &refused.source, &at)
		r.refused[refused] = !c.expired(refused.section, time.Unix(at, 0))
		return err
	})
}

func (r role) hidden(table string) bool {
	_, listed := r.tables.Find(table)
	return r.tables.Fresh() && !listed
}

// largestPage keeps all but the longest calendars to one call.
const largestPage = 1000

func (r role) call(key Key) guard.Call {
	call, args := guard.Call{Tool: key.Section.about().tool}, guard.Args{}
	if !key.Section.isQueried() {
		if r.refused[refusal{key.Section, key.Subject}] {
			return guard.Call{}
		}
		if key.Subject != "" {
			args = args.WithText("recordType", key.Subject)
		}
		return call.With(args)
	}
	for _, own := range queries() {
		if own.section == key.Section && !r.refused[refusal{own.section, own.name}] && !slices.ContainsFunc(own.tables, r.hidden) {
			return call.With(args.WithText("sqlQuery", own.sql).WithInt("pageSize", largestPage).WithInt("pageIndex", 0))
		}
	}
	return guard.Call{}
}
