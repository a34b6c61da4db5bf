package catalog

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/faults"
	"nsx/internal/store"
)

// Refused learns from the error of a call of the plan, so that the plan stops
// asking for what cannot be had until the section would be stale. It returns
// the calls that may still fill the list, and whether the error was of that kind.
func (c Cache) Refused(ctx context.Context, source Source, fault faults.Fault) (instead []guard.Call, noted bool, err error) {
	if source.own.name == "" {
		return c.toolRefused(ctx, source, fault)
	}
	own := source.own
	switch fault.Class {
	case faults.HiddenTable:
		err = c.refuse(ctx, CannotRead(own.tables[0], ""), own.refusal())
	case faults.Permission:
		err = c.refuse(ctx, CannotRead(own.tables[0], fault.Subject), own.refusal())
	case faults.TooHeavy:
		// A time-out of the best query is no reason to settle for less.
		if !own.hasFallback() || own.name == queriesFor(own.section)[0].name {
			return nil, false, nil
		}
		err = c.refuse(ctx, fmt.Sprintf("The query on the table %s timed out.", own.tables[0]), own.refusal())
	case faults.BadField, faults.NotExposed, faults.Unexpected, faults.Unsupported, faults.Metadata:
		instead, err = c.columnRefused(ctx, own, fault)
	default:
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	standing, err := c.Standing(ctx, source.Key)
	if standing.Call.Tool != "" {
		instead = append(instead, standing.Call)
	}
	return instead, err == nil, err
}

func (q query) hasFallback() bool {
	all := queriesFor(q.section)
	return all[len(all)-1].name != q.name
}

func (c Cache) toolRefused(ctx context.Context, source Source, fault faults.Fault) ([]guard.Call, bool, error) {
	if !slices.Contains([]faults.Class{faults.HiddenTable, faults.Permission, faults.BadField, faults.Metadata, faults.RecordType}, fault.Class) {
		return nil, false, nil
	}
	var reason string
	if fault.Class == faults.Permission && fault.Subject != "" {
		reason = fmt.Sprintf("The role cannot list the %s: it lacks the permission %.80q.", source.Noun(), clean(fault.Subject))
	}
	return nil, false, c.refuse(ctx, reason, refusal{source.Section, source.Subject})
}

// columnRefused drops the column that an error names. Where it names none, the
// table's fields may tell which: it then returns the call for those, once.
func (c Cache) columnRefused(ctx context.Context, own query, fault faults.Fault) (first []guard.Call, err error) {
	named := (fault.Class == faults.BadField || fault.Class == faults.NotExposed) && fault.Subject != ""
	suspects := slices.DeleteFunc(slices.Clone(own.optional), func(column string) bool {
		return named && columnName(column) != columnName(fault.Subject)
	})
	if len(suspects) == 0 {
		return nil, c.refuse(ctx, fmt.Sprintf("NetSuite refused the query on the table %s (%s).", own.tables[0], fault.Class), own.refusal())
	}
	if !named {
		role, err := c.role(ctx)
		if err != nil {
			return nil, err
		}
		fields, err := c.Get(ctx, Fields.Of(own.tables[0]))
		if err != nil {
			return nil, err
		}
		asked := own.refusalOf("?")
		if call := role.call(fields.Key); !fields.Cached() && call.Tool != "" && !role.was(asked) {
			return []guard.Call{call}, c.refuse(ctx, "", asked)
		}
		suspects = likeliestMissing(suspects, fields)
	}
	var refusals []refusal
	for _, column := range suspects {
		refusals = append(refusals, own.refusalOf(column))
	}
	return nil, c.refuse(ctx, "", refusals...)
}

// likeliestMissing returns the columns that a table's fields lack, or else the less likely half.
func likeliestMissing(columns []string, fields List) []string {
	undescribed := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
		_, described := fields.Find(columnName(column))
		return described
	})
	if fields.Count > 0 && len(undescribed) > 0 {
		return undescribed
	}
	return columns[len(columns)/2:]
}

// TableRefused notes that some other query found a table hidden, so that the plan goes round it.
func (c Cache) TableRefused(ctx context.Context, table string) error {
	for _, own := range queries() {
		if strings.EqualFold(own.tables[0], table) && own.hasFallback() {
			return c.refuse(ctx, "", own.refusal())
		}
	}
	return nil
}

func (c Cache) refuse(ctx context.Context, reason string, refusals ...refusal) error {
	return c.store.Update(ctx, schema, func(tx *sql.Tx) error {
		for _, refused := range refusals {
			_, err := tx.ExecContext(ctx, putRefusal,
				c.scope, refused.section, refused.source, time.Now().Unix(), reason)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// forgetRefusals drops those that an answer disproves.
func (c Cache) forgetRefusals(ctx context.Context, tx *sql.Tx, source Source) error {
	if source.Section == Tables {
		return c.allowRetries(ctx, tx)
	}
	disproved := []refusal{{source.Section, source.Subject + source.own.name}}
	for _, column := range source.own.optional {
		disproved = append(disproved, source.own.refusalOf(column))
	}
	for _, refused := range disproved {
		_, err := tx.ExecContext(ctx, `DELETE FROM catalog_refusals WHERE scope = ? AND section = ? AND source = ?`, c.scope, refused.section, refused.source)
		if err != nil {
			return err
		}
	}
	return nil
}

// allowRetries has the plan try each refused query in full again. A new list
// of tables is the sign that the role or the account may have changed.
func (c Cache) allowRetries(ctx context.Context, tx *sql.Tx) error {
	for _, section := range slices.DeleteFunc(Sections(), func(s Section) bool { return !s.isQueried() }) {
		err := store.ExecAll(ctx, tx,
			store.SQL(`UPDATE catalog_lists SET doubted = 1 WHERE scope = ?1 AND section = ?2
				AND EXISTS (SELECT 1 FROM catalog_refusals WHERE scope = ?1 AND section = ?2)`, c.scope, section),
			store.SQL(`DELETE FROM catalog_refusals WHERE scope = ? AND section = ?`, c.scope, section))
		if err != nil {
			return err
		}
	}
	return nil
}
