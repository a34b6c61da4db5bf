package exactsql

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// SQLite indexes a table by itself for a join, but scans it again for each row
// of a correlated subquery. To learn which indexes would help, this file offers
// the planner candidates while the tables are empty, and sees which it takes.

const (
	indexPrefix = "exact_index_"
	// These bound the planning, not the statement: a key that is left out is still compared.
	maxKeyColumns = 8
	maxCandidates = 400
)

// index is a source's columns, by their names in SQL.
type index struct {
	source  *source
	columns []string
}

// lookup is a step of a plan that finds rows by every column of an index.
type lookup struct {
	index int
	// repeated is set in a subquery that runs for each row of another query.
	repeated bool
}

// chooseIndexes returns the indexes that keep a query's subqueries from scanning.
// It starts from single columns, and lengthens the keys that are taken by one column a round.
func (e *engine) chooseIndexes(ctx context.Context, conn *sql.Conn, s *Statement, query string) ([]index, error) {
	if !item(s.tokens[1:]).has("SELECT") {
		return nil, nil
	}
	var chosen, growing []index
	for _, source := range e.sources {
		growing = append(growing, index{source: source})
	}
	compared := s.comparedNames()
	for length := 1; length <= maxKeyColumns && len(growing) > 0; length++ {
		offered := slices.Concat(chosen, lengthen(growing, compared))
		lookups, err := tryIndexes(ctx, conn, offered, query)
		if err != nil {
			return nil, err
		}
		chosen, growing = nil, nil
		for at, candidate := range offered {
			// A join of the same table gets its index too, or it would settle for the subquery's.
			isTaken := slices.ContainsFunc(lookups, func(l lookup) bool { return l.index == at })
			if !isTaken || !slices.ContainsFunc(lookups, func(l lookup) bool { return l.repeated && offered[l.index].source == candidate.source }) {
				continue
			}
			chosen = append(chosen, candidate)
			if len(candidate.columns) == length {
				growing = append(growing, candidate)
			}
		}
	}
	return chosen, nil
}

// comparedNames returns a test for the columns that the statement may look rows up by.
func (s *Statement) comparedNames() func(column string) bool {
	names, isNatural := s.Names(), item(s.tokens).has("NATURAL")
	return func(column string) bool { return isNatural || slices.Contains(names, strings.ToLower(column)) }
}

func lengthen(keys []index, compared func(string) bool) (longer []index) {
	for _, key := range keys {
		for _, name := range key.source.names {
			if len(longer) < maxCandidates && !slices.Contains(key.columns, name) && compared(name) {
				longer = append(longer, index{key.source, append(slices.Clone(key.columns), name)})
			}
		}
	}
	return longer
}

// tryIndexes plans the query with the indexes, and takes them away again.
func tryIndexes(ctx context.Context, conn *sql.Conn, indexes []index, query string) ([]lookup, error) {
	if err := createIndexes(ctx, conn, indexes); err != nil {
		return nil, err
	}
	lookups, err := lookupsIn(ctx, conn, indexes, query)
	for at := 0; at < len(indexes) && err == nil; at++ {
		_, err = conn.ExecContext(ctx, "DROP INDEX "+indexPrefix+strconv.Itoa(at))
	}
	return lookups, err
}

func lookupsIn(ctx context.Context, conn *sql.Conn, indexes []index, query string) (lookups []lookup, err error) {
	plan, err := conn.QueryContext(ctx, "EXPLAIN QUERY PLAN "+query)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	repeated := map[int]bool{}
	for plan.Next() {
		var step, parent, cost int
		var detail string
		if err := plan.Scan(&step, &parent, &cost, &detail); err != nil {
			return nil, err
		}
		repeated[step] = repeated[parent] || strings.HasPrefix(detail, "CORRELATED ") || strings.Contains(detail, " EXISTS ")
		// For example: SEARCH b USING INDEX exact_index_3 (ref=? AND day=?)
		_, named, _ := strings.Cut(detail, "INDEX "+indexPrefix)
		number, key, _ := strings.Cut(named, " ")
		if at, err := strconv.Atoi(number); err == nil && at >= 0 && at < len(indexes) && strings.Count(key, "=?") >= len(indexes[at].columns) {
			lookups = append(lookups, lookup{at, repeated[step]})
		}
	}
	return lookups, plan.Err()
}

// createIndexes also tells the planner that each is good for its whole key and nothing
// else, the longer the better. It then reads a whole table in the order that it was saved.
func createIndexes(ctx context.Context, conn *sql.Conn, indexes []index) error {
	if len(indexes) == 0 {
		return nil
	}
	const assumedRows = 1 << 20 // as SQLite assumes of a table that it knows nothing of
	const loadStatistics = "ANALYZE sqlite_schema;"
	script := []string{loadStatistics}
	for at, index := range indexes {
		name, columns := indexPrefix+strconv.Itoa(at), make([]string, len(index.columns))
		for i, column := range index.columns {
			columns[i] = quoteName(column)
		}
		rowsByPrefix := strings.Repeat(strconv.Itoa(assumedRows)+" ", len(columns)) + strconv.Itoa(maxKeyColumns+2-len(columns))
		script = append(script,
			fmt.Sprintf("CREATE INDEX %s ON %s (%s);", name, quoteName(index.source.name), strings.Join(columns, ", ")),
			fmt.Sprintf("INSERT INTO sqlite_stat1 SELECT tbl_name, name, '%s unordered noskipscan' FROM sqlite_schema WHERE name = '%s';", rowsByPrefix, name))
	}
	_, err := conn.ExecContext(ctx, strings.Join(script, "")+loadStatistics)
	return err
}
