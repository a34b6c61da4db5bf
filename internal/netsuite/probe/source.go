package probe

import (
	"context"
	"slices"
	"strconv"

	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/table"
)

// Source makes one batch of reads, and gives a reply for each.
type Source func(ctx context.Context, calls []Call) ([]Reply, error)

// Call is a query or a report.
type Call struct {
	ledger.Call
	// PageSize is 0 where it does not matter.
	PageSize int
}

// Reply is what came of a call.
type Reply struct {
	// Rows is nil if the call failed, or if no rows could be read from its answer.
	Rows *table.Table
	// Payload is the answer as it came, with a line for each of its Pages.
	Payload string
	Pages   int
	Failed  bool
	// Fault is "" for a failure that is not the connector's, such as a policy's denial.
	Fault faults.Class
}

// ask adds a call to the batch, unless it is there. Its reply is filled in by fetch.
func (e *examination) ask(call Call) *Reply {
	call.For = "test"
	if e.replies[call] == nil {
		e.replies[call] = &Reply{}
		e.calls = append(e.calls, call)
	}
	return e.replies[call]
}

func (e *examination) query(sql string) *Reply { return e.ask(Call{Call: ledger.Call{SQL: sql}}) }

func (e *examination) fetch(ctx context.Context) error {
	replies, err := e.Source(ctx, e.calls)
	if err != nil {
		return err
	}
	for i, call := range e.calls {
		*e.replies[call] = replies[i]
	}
	return nil
}

// trouble says why the first of some replies that is no evidence is none, or returns "".
func trouble(replies ...*Reply) string {
	for _, r := range replies {
		switch {
		case r.Fault != "":
			return "a read failed (" + string(r.Fault) + ")"
		case r.Failed:
			return "a read was denied or not made"
		case r.Rows == nil:
			return "an answer had no rows that nsx can read"
		case r.Rows.Completeness == table.Partial && r.Rows.Len() == 0:
			return "an answer came without its rows"
		}
	}
	return ""
}

// isRejected reports whether NetSuite turned down the query's text, as opposed to failing for a passing reason.
func (r *Reply) isRejected() bool {
	return slices.Contains([]faults.Class{faults.Syntax, faults.Unsupported, faults.BadField, faults.NotExposed, faults.Unexpected}, r.Fault)
}

// texts returns a column, which is blank throughout if NetSuite left it out.
func (r *Reply) texts(name string) []string {
	texts := make([]string, r.Rows.Len())
	if column, err := r.Rows.Column(name); err == nil {
		for row := range texts {
			texts[row] = column.Text(row)
		}
	}
	return texts
}

// numbers returns a column of whole numbers, or nil if it holds anything else, as it may after redaction.
func (r *Reply) numbers(name string) (numbers []int) {
	for _, text := range r.texts(name) {
		number, err := strconv.Atoi(text)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func (r *Reply) total(name string) int { return sum(r.numbers(name)) }

func sum(numbers []int) (total int) {
	for _, number := range numbers {
		total += number
	}
	return total
}

// countIf is the SQL that counts the rows that meet a condition.
func countIf(condition string) string { return "SUM(CASE WHEN " + condition + " THEN 1 ELSE 0 END)" }
