package catalog

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/guard"
)

// role is what is known of the limits of the connector's role, and of its account.
type role struct {
	tables List
	// refused has the reason for each refusal, which may be "".
	refused map[refusal]string
	// noSubsidiaries is set for an account without OneWorld.
	noSubsidiaries bool
	prefix         string
}

// refusal names a call that NetSuite turned down, or a column of one.
type refusal struct {
	section Section
	source  string
}

func (q query) refusal() refusal { return refusal{q.section, q.name} }

func (q query) refusalOf(column string) refusal {
	return refusal{q.section, q.name + "." + columnName(column)}
}

func (c Cache) role(ctx context.Context) (role, error) {
	tables, err := c.Load(ctx, Tables)
	if err != nil {
		return role{}, err
	}
	subsidiaries, err := c.Load(ctx, Subsidiaries)
	if err != nil {
		return role{}, err
	}
	r := role{tables: tables, prefix: c.prefix, refused: map[refusal]string{}, noSubsidiaries: subsidiaries.Cached() && subsidiaries.Count == 0}
	return r, c.each(ctx, `SELECT section, source, at, reason FROM catalog_refusals WHERE scope = ? ORDER BY section, source`, []any{c.scope}, func(rows *sql.Rows) error {
		var refused refusal
		var at int64
		var reason string
		err := rows.Scan(&refused.section, &refused.source, &at, &reason)
		if !c.expired(refused.section, time.Unix(at, 0)) {
			r.refused[refused] = reason
		}
		return err
	})
}

func (r role) was(refused refusal) bool {
	_, was := r.refused[refused]
	return was
}

func (r role) hidden(table string) bool {
	_, listed := r.tables.Find(table)
	return r.tables.Fresh() && !listed
}

// query returns the best query for a section that the role can run, without the columns that the account lacks.
func (r role) query(section Section) (query, bool) {
	for _, own := range queriesFor(section) {
		if !r.was(own.refusal()) && !slices.ContainsFunc(own.tables, r.hidden) {
			own.optional = slices.DeleteFunc(own.optional, func(column string) bool { return r.was(own.refusalOf(column)) })
			return own, true
		}
	}
	return query{}, false
}

// canImprove reports whether a list was inferred, and the role seems able to read the real thing now.
func (r role) canImprove(list List) bool {
	all := queriesFor(list.Section)
	best, ok := r.query(list.Section)
	return ok && list.source != "" && list.source != best.name && best.name == all[0].name
}

// largestPage keeps all but the longest lists to one call.
const largestPage = 1000

// call returns the call that fetches a list. Its Tool is "" if there is none for this role.
func (r role) call(key Key) guard.Call {
	call, args := guard.Call{Prefix: r.prefix, Tool: key.Section.about().tool}, guard.Args{}
	switch own, ok := r.query(key.Section); {
	case ok:
		return call.With(args.WithText("sqlQuery", own.sql()).WithInt("pageSize", largestPage).WithInt("pageIndex", 0))
	case key.Section.isQueried(), r.was(refusal{key.Section, key.Subject}):
		return guard.Call{}
	case key.Subject != "":
		args = args.WithText("recordType", key.Subject)
	}
	return call.With(args)
}

// limit says in a sentence what keeps a list from being read in full, or returns "".
func (r role) limit(key Key) string {
	all := queriesFor(key.Section)
	if len(all) == 0 {
		if reason, was := r.refused[refusal{key.Section, key.Subject}]; was {
			return cmp.Or(reason, fmt.Sprintf("NetSuite refused to list the %s.", key.Noun()))
		}
		return ""
	}
	best := all[0]
	if r.was(best.refusal()) || r.hidden(best.tables[0]) {
		if key.Section == BaseCurrencies && r.noSubsidiaries {
			return NoOneWorld
		}
		return cmp.Or(r.refused[best.refusal()], CannotRead(best.tables[0], ""))
	}
	var lacked []string
	for _, column := range best.optional {
		if r.was(best.refusalOf(column)) {
			lacked = append(lacked, columnName(column))
		}
	}
	if lacked == nil {
		return ""
	}
	return fmt.Sprintf("The table %s is read without %s, which NetSuite refused.", best.tables[0], strings.Join(lacked, ", "))
}

// NoOneWorld is the limit of an account that is one company.
const NoOneWorld = "The account lists no subsidiaries, as without OneWorld, so it has no table subsidiary."

// permissionFor returns the permission that a table needs, where its name is on record.
func permissionFor(table string) string {
	switch strings.ToLower(table) {
	case "accountingperiod":
		return "Manage Accounting Periods"
	case "consolidatedexchangerate":
		return "Currency"
	}
	return ""
}

// CannotRead words a hidden table. permission is the one that NetSuite named, if it did.
func CannotRead(table, permission string) string {
	permission = cmp.Or(clean(permission), permissionFor(table))
	if permission != "" {
		return fmt.Sprintf("The role cannot read the table %s: it lacks the permission %.80q.", table, permission)
	}
	return fmt.Sprintf("The role cannot read the table %s: it lacks the permission to view it, or the feature is off.", table)
}
