package ops

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/audit"
	"nsx/internal/guard"
	"nsx/internal/table"
)

type eventColumn struct {
	name string
	kind table.Kind
	cell func(*audit.Entry) string
}

// eventTable collects events as rows.
type eventTable struct {
	columns []eventColumn
	cells   []table.Builder
	bytes   int
}

func newEventTable() *eventTable {
	count := func(number int) string {
		if number == 0 {
			return ""
		}
		return strconv.Itoa(number)
	}
	columns := []eventColumn{
		{"seq", table.ID, func(e *audit.Entry) string { return strconv.FormatInt(e.Seq, 10) }},
		{"time", table.Text, func(e *audit.Entry) string { return e.Time.UTC().Format("2006-01-02T15:04:05.000Z") }},
		{"kind", table.Text, func(e *audit.Entry) string { return string(e.Kind) }},
		{"call_id", table.Text, func(e *audit.Entry) string { return e.CallID }},
		{"session", table.Text, func(e *audit.Entry) string { return e.Session }},
		{"agent", table.Text, func(e *audit.Entry) string { return e.Agent }},
		{"connector", table.Text, func(e *audit.Entry) string { return e.Scope.Connector }},
		{"account_id", table.Text, func(e *audit.Entry) string { return e.Scope.AccountID }},
		{"environment", table.Text, func(e *audit.Entry) string { return e.Scope.Environment }},
		{"role", table.Text, func(e *audit.Entry) string { return e.Scope.Role }},
		{"caller", table.Text, func(e *audit.Entry) string { return e.Scope.Caller }},
		{"tool", table.Text, func(e *audit.Entry) string { return e.Tool }},
		{"decision", table.Text, func(e *audit.Entry) string { return e.Decision }},
		{"rules", table.Text, func(e *audit.Entry) string { return strings.Join(e.Rules, ",") }},
		{"overrides", table.Text, func(e *audit.Entry) string { return strings.Join(e.Overrides, ",") }},
		{"outcome", table.Text, func(e *audit.Entry) string { return e.Outcome }},
		{"rows", table.Number, func(e *audit.Entry) string {
			if e.Rows == nil {
				return ""
			}
			return strconv.Itoa(*e.Rows)
		}},
		{"duration_ms", table.Number, func(e *audit.Entry) string { return count(int(e.DurationMS)) }},
		{"result_id", table.Text, func(e *audit.Entry) string { return e.ResultID }},
		{"write_id", table.Text, func(e *audit.Entry) string {
			if e.Write == nil {
				return ""
			}
			return e.Write.ID
		}},
		{"chars_received", table.Number, func(e *audit.Entry) string { return count(e.CharsReceived) }},
		{"chars_shown", table.Number, func(e *audit.Entry) string { return count(e.CharsShown) }},
		{"message", table.Text, func(e *audit.Entry) string { return e.Message }},
		{"arguments", table.Text, func(e *audit.Entry) string { return string(e.Arguments) }},
		{"claims", table.Text, func(e *audit.Entry) string {
			if len(e.Claims) == 0 {
				return ""
			}
			return string(guard.Args(e.Claims).JSON())
		}},
		{"hash", table.Text, func(e *audit.Entry) string { return e.Hash }},
		{"by", table.Text, func(e *audit.Entry) string { return e.By }},
		{"sources", table.Text, func(e *audit.Entry) string { return strings.Join(e.Sources, ",") }},
		{"sha256", table.Text, hashesOf},
	}
	return &eventTable{columns: columns, cells: make([]table.Builder, len(columns))}
}

// hashesOf lists the payloads and files of an event, each with its hash.
func hashesOf(e *audit.Entry) string {
	var hashes []string
	for _, saved := range e.Saved {
		hashes = append(hashes, saved.ID+"="+saved.Payload)
	}
	for _, file := range e.Files {
		hashes = append(hashes, file.Name+"="+file.SHA256)
	}
	return strings.Join(hashes, ",")
}

func (t *eventTable) add(entry audit.Entry) {
	for i, column := range t.columns {
		text := column.cell(&entry)
		t.cells[i].Add(text)
		t.bytes += len(text)
	}
}

func (t *eventTable) build() *table.Table {
	columns := make([]*table.Column, len(t.columns))
	for i, column := range t.columns {
		columns[i] = t.cells[i].Build(column.name, column.kind)
	}
	return table.New(columns...)
}

// atAGlance returns a table of events with only what fits a line of a terminal.
func atAGlance(events *table.Table) *table.Table {
	column := func(name string) *table.Column {
		found, _ := events.Column(name) // the names are those above
		return found
	}
	var verdicts, details table.Builder
	decision, outcome, rules, overrides, rows := column("decision"), column("outcome"), column("rules"), column("overrides"), column("rows")
	write, result, message, arguments := column("write_id"), column("result_id"), column("message"), column("arguments")
	by := column("by")
	for row := range events.Len() {
		verdicts.Add(cmp.Or(decision.Text(row), outcome.Text(row)))
		parts := []string{write.Text(row), result.Text(row), rules.Text(row)}
		if !overrides.IsBlank(row) {
			parts = append(parts, "overrides "+overrides.Text(row))
		}
		if count, err := strconv.Atoi(rows.Text(row)); err == nil {
			parts = append(parts, table.Count(count, "row"))
		}
		said, _, _ := strings.Cut(message.Text(row), "\n")
		if said == "" && !decision.IsBlank(row) {
			said = arguments.Text(row)
		}
		parts = append(parts, said)
		if !by.IsBlank(row) {
			parts = append(parts, "by "+by.Text(row))
		}
		details.Add(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · "))
	}
	return events.With(column("seq"), column("time"), column("kind"), column("connector"), column("tool"),
		verdicts.Build("verdict", table.Text), details.Build("detail", table.Text))
}
