package notion

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/guard"
	"nsx/internal/results"
	"nsx/internal/sqltoken"
	"nsx/internal/table"
)

// After saves a query's rows as a table. The guard sees to any other result.
func (App) After(ctx context.Context, request *guard.Request, result guard.Result) (guard.Reply, error) {
	if result.Failed {
		return guard.Reply{Outcome: "error", Message: fmt.Sprintf("%.500s", result.Text())}, nil
	}
	if !isQuery(request.Tool) {
		return guard.Reply{Outcome: string(table.Unknown)}, nil
	}
	for _, payload := range result.Blocks {
		answer, ok := readAnswer(payload)
		if !ok {
			continue
		}
		asked := questionOf(request)
		t := answer.table()
		t.Completeness, t.Missing = completeness(asked, answer, result.Truncated)
		saved, err := request.Results().Save(ctx, results.Draft{Origin: request.Origin(asked.sql), Table: t, Raw: payload})
		if err != nil {
			return guard.Reply{}, err
		}
		return request.Show(ctx, result, payload, results.Summary{Result: saved, Table: t})
	}
	const note = "nsx found no rows that it can read in this result, so its completeness is unknown and no total of it was checked."
	return guard.Reply{Outcome: string(table.Unknown), Notes: []string{note}}, nil
}

// answer is {"results": [rows], "has_more": bool}, as both servers send it.
type answer struct {
	rows table.JSONRows
	// hasMore is the JSON of has_more, or "".
	hasMore string
	// incomplete is set if Notion stopped at its limit for a query, which has_more does not show.
	incomplete bool
	// broken is set if the JSON stops making sense after some rows.
	broken bool
}

func readAnswer(payload string) (a *answer, ok bool) {
	a = &answer{}
	decoder := jsontext.NewDecoder(strings.NewReader(payload), guard.Lenient(), jsontext.AllowDuplicateNames(true))
	opening, err := decoder.ReadToken()
	if opening.Kind() != '{' {
		return nil, false
	}
	for err == nil && decoder.PeekKind() != '}' {
		var key jsontext.Token
		if key, err = decoder.ReadToken(); err != nil {
			break
		}
		switch key.String() {
		case "results":
			err, ok = a.rows.Read(decoder, 0), true
		case "has_more":
			var value jsontext.Value
			value, err = decoder.ReadValue()
			a.hasMore = string(value)
		case "request_status":
			var value jsontext.Value
			value, err = decoder.ReadValue()
			a.incomplete = gjson.GetBytes(value, "type").Str == "incomplete" || string(value) == `"incomplete"`
		default:
			err = decoder.SkipValue()
		}
	}
	a.broken = err != nil
	return a, ok && (!a.broken || a.rows.Len() > 0)
}

// question is what a call's arguments say of the rows that it cannot have got.
type question struct {
	sql       string
	limit     int
	skipsRows bool
}

func questionOf(request *guard.Request) (q question) {
	args, _ := arguments(request.Input) // unreadable arguments say nothing
	for _, arg := range args {
		text, _ := arg.text()
		switch {
		case arg.isNamed("start_cursor"):
			q.skipsRows = q.skipsRows || text != ""
		case arg.isNamed(sqlKeys(request)...):
			q.sql = text
		}
	}
	// A LIMIT that no parenthesis follows is the outermost query's.
	tokens := sqltoken.Split(q.sql)
	for i, t := range slices.Backward(tokens) {
		if t.Is(")") {
			break
		}
		if i == 0 || !tokens[i-1].Is("limit") {
			continue
		}
		q.limit, _ = strconv.Atoi(t.Text) // a parameter gives none
		if rest := tokens[i+1:]; len(rest) >= 2 && rest[0].Is("offset") {
			q.skipsRows = q.skipsRows || rest[1].Text != "0"
		} else if len(rest) >= 2 && rest[0].Is(",") { // LIMIT skipped, count
			q.skipsRows = q.skipsRows || t.Text != "0"
			q.limit, _ = strconv.Atoi(rest[1].Text)
		}
	}
	return q
}

func completeness(asked question, a *answer, truncated bool) (_ table.Completeness, missing string) {
	switch {
	case a.broken, truncated:
		return table.Partial, "the text was cut short, and how many rows are missing is unknown"
	case a.incomplete:
		return table.Partial, "Notion marked the query incomplete, as it does at 10,000 results; split it with a filter, such as a range of dates"
	case a.hasMore == "true":
		return table.Partial, "Notion has more rows; aggregate in the query, or fetch the rest"
	case asked.skipsRows:
		return table.Partial, "the rows before this page are not in it"
	case a.hasMore != "false":
		return table.Unknown, "Notion did not say whether there are more rows"
	case a.rows.Len() == 0:
		return table.Empty, ""
	case a.rows.Len() == asked.limit:
		return table.Unknown, "the query's LIMIT was reached, so more rows may match"
	}
	return table.Complete, ""
}
