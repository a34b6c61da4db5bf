package exactsql

import (
	"cmp"
	"slices"
	"strings"

	"modernc.org/sqlite"

	"nsx/internal/sqltoken"
	"nsx/internal/table"
)

// Input is a column of a source whose values went into a column of the answer.
type Input struct {
	Source *table.Table
	Column *table.Column
	// Summed is set if the values were added up or averaged.
	Summed bool
	// Rows holds, for each row of the answer, the rows that it was made from.
	// It is nil where the statement is too involved to follow.
	Rows [][]int

	// probe is the hidden column that gives Rows.
	probe string
}

// isPlain reports whether the statement is one SELECT that more columns would not change.
func (s *Statement) isPlain() bool {
	rest := item(s.tokens[1:])
	_, end := list(rest)
	if !s.tokens[0].Is("SELECT") || end == len(rest) || rest[0].Is("DISTINCT") || rest.has("SELECT", "VALUES", "OVER") {
		return false
	}
	tables, _ := list(rest[end+1:])
	return !slices.ContainsFunc(tables, func(it item) bool { return len(it) > 0 && it[0].Is("(") })
}

// use is a source as the FROM of a plain statement names it.
type use struct {
	*source
	alias string
}

func (s *Statement) uses(sources []*source) []use {
	var uses []use
	for at := 1; at < len(s.tokens); at++ {
		name := nameOf(s.tokens[at])
		found := slices.IndexFunc(sources, func(s *source) bool { return s.name == name })
		rest := append(slices.Clone(s.tokens[at+1:min(at+3, len(s.tokens))]), token{}, token{})
		if found < 0 || !s.tokens[at-1].Is("FROM", "JOIN", ",") || rest[0].Is(".") {
			continue
		}
		if rest[0].Is("AS") {
			rest = rest[1:]
		}
		if !startsClause(rest[0]) && !rest[0].Is("LEFT", "RIGHT", "FULL", "INNER", "CROSS", "NATURAL") {
			name = cmp.Or(nameOf(rest[0]), name)
		}
		uses = append(uses, use{sources[found], name})
	}
	return uses
}

// trace finds the inputs of a plain statement's column, each with a probe for its rows.
func trace(it item, info sqlite.ColumnInfo, uses []use) []Input {
	var inputs []Input
	add := func(references []reference, sum *call) {
		for _, ref := range references {
			at := slices.IndexFunc(uses, func(u use) bool {
				return u.columns[ref.name] != nil && (ref.qualifier == "" || ref.qualifier == u.alias)
			})
			if at < 0 {
				continue
			}
			probe := quoteName(uses[at].alias) + "." + rowID
			if sum != nil {
				probe = rowsFunction + "(" + probe + ", " + rewrite(sum.arguments) + ") " + rewrite(sum.filter)
			}
			inputs = append(inputs, Input{Source: uses[at].table, Column: uses[at].columns[ref.name], Summed: sum != nil, probe: probe})
		}
	}
	for _, sum := range it.sums() {
		add(sum.arguments.references(), &sum)
	}
	if len(it.sums()) == 0 {
		add(it.references(), nil)
	}
	if origins := slices.DeleteFunc(slices.Clone(uses), func(u use) bool { return u.name != info.TableName }); it == nil && len(origins) == 1 {
		add([]reference{{origins[0].alias, strings.ToLower(info.OriginName)}}, nil)
	}
	return inputs
}

// inputsByName finds a column's inputs by name alone, through aliases. It errs towards too many.
func inputsByName(items, aliased []item, name string, sources []*source) (inputs []Input, statistic bool) {
	items = slices.Clone(items)
	if len(items) == 0 {
		items = []item{{{Kind: sqltoken.Word, Text: name}}}
	}
	summed, seen := false, map[string]bool{}
	for at := 0; at < len(items); at++ {
		summed, statistic = summed || len(items[at].sums()) > 0, statistic || items[at].isStatistic()
		for _, ref := range items[at].references() {
			if seen[ref.name] {
				continue
			}
			seen[ref.name] = true
			for _, it := range aliased {
				if it.alias() == ref.name {
					items = append(items, it)
				}
			}
			for _, s := range sources {
				if s.read[ref.name] {
					inputs = append(inputs, Input{Source: s.table, Column: s.columns[ref.name]})
				}
			}
		}
	}
	for at := range inputs {
		inputs[at].Summed = summed
	}
	return inputs, statistic
}

// describe returns the answer's columns, without their cells.
func (s *Statement) describe(infos []sqlite.ColumnInfo, sources []*source) []Output {
	all, outermost := s.selects()
	uses := s.uses(sources)
	plain := s.isPlain() && !slices.ContainsFunc(sources, func(s *source) bool { return s.columns[rowID] != nil })
	outputs := make([]Output, len(infos))
	for i, info := range infos {
		var items []item
		for _, selected := range outermost {
			if it := itemAt(selected, i, len(infos)); it != nil {
				items = append(items, it)
			}
		}
		out := Output{Name: info.Name, Copied: info.OriginName != ""}
		out.Subtracts = len(items) == 1 && items[0].subtracts()
		out.Negates = item(s.tokens).has("-", "ABS")
		if plain {
			it := itemAt(outermost[0], i, len(infos))
			out.Inputs, out.Statistic = trace(it, info, uses), it.isStatistic()
		}
		if !plain || out.Copied && len(out.Inputs) == 0 {
			out.Inputs, out.Statistic = inputsByName(items, all, info.Name, sources)
		}
		out.Copied = out.Copied && len(out.Inputs) > 0
		outputs[i] = out
	}
	return outputs
}

// withProbes returns the statement as it runs, and the hidden columns that it gained.
func (s *Statement) withProbes(outputs []Output) (sql string, probes []string) {
	for _, out := range outputs {
		for _, input := range out.Inputs {
			if input.probe != "" && !slices.Contains(probes, input.probe) {
				probes = append(probes, input.probe)
			}
		}
	}
	if len(probes) == 0 {
		return rewrite(withQuickRowTests(s.tokens)), nil
	}
	_, end := list(s.tokens[1:])
	return rewrite(s.tokens[:end+1]) + ", " + strings.Join(probes, ", ") + " " + rewrite(s.tokens[end+1:]), probes
}
