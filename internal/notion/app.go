// Package notion keeps the SQL that an agent sends to Notion read-only, and
// saves large query results.
package notion

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/guard"
)

// App is Notion's hosted and local servers as the guard sees them.
type App struct{}

// Hosts name the server as they like, even by a UUID, so only the end of the tool's name counts.
func hasSuffix(tool string, suffixes ...string) bool {
	folded := strings.ReplaceAll(strings.ToLower(tool), "_", "-")
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(folded, suffix) })
}

var (
	queryTools  = []string{"query-data-sources", "query-multiple-data-sources", "query-data-source", "post-database-query"}
	updateTools = []string{"update-data-source", "update-a-data-source"}
)

func isQuery(tool string) bool { return hasSuffix(tool, queryTools...) }

func isUpdate(tool string) bool { return hasSuffix(tool, updateTools...) }

func sqlKeys(request *guard.Request) []string {
	return append([]string{"sql", "query", "statement"}, moreSQLKeys.In(request.Settings)...)
}

// Claim takes the tools that can carry SQL, and no others.
func (App) Claim(_ context.Context, request *guard.Request) guard.Claim {
	if isQuery(request.Tool) || isUpdate(request.Tool) {
		return guard.FailClosed
	}
	return guard.Unclaimed
}

// Before passes one SELECT, asks about a new or renamed column, and denies the rest.
func (App) Before(_ context.Context, request *guard.Request) (guard.Decision, error) {
	var changes []string
	args, objection := arguments(request.Input)
	switch {
	case objection != nil:
	case isUpdate(request.Tool):
		changes, objection = checkUpdate(args, sqlKeys(request))
	default:
		_, objection = checkQuery(args, sqlKeys(request))
	}
	switch {
	case objection != nil:
		return deny(request, objection), nil
	case len(changes) > 0:
		return ask(changes), nil
	}
	return guard.Decision{}, nil
}

// checkQuery judges SQL wherever it stands, whatever mode the call claims.
func checkQuery(args []argument, sqlKeys []string) (tables []string, _ *objection) {
	for _, arg := range args {
		if !arg.isNamed(sqlKeys...) {
			continue
		}
		sql, objection := arg.text()
		if objection != nil {
			return nil, objection
		}
		read, objection := checkSelect(sql)
		if objection != nil {
			return nil, objection
		}
		tables = append(tables, read...)
	}
	return tables, nil
}

func deny(request *guard.Request, objection *objection) guard.Decision {
	if group := breakGlassGroup.In(request.Settings); request.Claims.InGroup(group) {
		return guard.Decision{
			Rules:     []string{objection.rule},
			Overrides: []string{"notion-break-glass"},
			Notes:     []string{fmt.Sprintf("This call holds %v. It went through only because the caller is in the break-glass group %q, and is audited.", objection, group)},
		}
	}
	advice := "Notion queries are read-only here: send one SELECT (or WITH … SELECT) as a string, or use a saved view."
	if isUpdate(request.Tool) {
		advice = "Only ADD COLUMN and RENAME COLUMN may be sent: leave the rest to the user, in Notion. To read data, use a SELECT or a saved view."
	}
	return guard.Denied(objection.rule, fmt.Sprintf("Denied: this call holds %v. Nothing was sent. %s", objection, advice))
}

func ask(changes []string) guard.Decision {
	lines := []string{"This changes the columns of a Notion data source:"}
	for _, change := range changes {
		// Escaped, so that the text cannot move the cursor or pose as a line of nsx.
		escaped := strconv.Quote(change)
		lines = append(lines, "  "+strings.ReplaceAll(escaped[1:len(escaped)-1], `\"`, `"`))
	}
	return guard.Decision{Verdict: guard.Ask, Reason: strings.Join(lines, "\n"), Rules: []string{"notion-column-change"}}
}

// Tables returns the data sources that a call names, in its SQL or beside it.
func (App) Tables(_ context.Context, request *guard.Request) ([]string, error) {
	args, objection := arguments(request.Input)
	var tables []string
	if objection == nil && isQuery(request.Tool) {
		tables, objection = checkQuery(args, sqlKeys(request))
	}
	if objection != nil {
		return nil, fmt.Errorf("the call holds %w", objection)
	}
	for _, arg := range args {
		if !arg.isNamed("data_source_urls", "data_source_url", "data_source_id", "database_id", "view_url") {
			continue
		}
		var names []string
		if name, objection := arg.text(); objection == nil {
			names = []string{name}
		} else if arg.value.Kind() == '[' && json.Unmarshal(arg.value, &names, guard.Lenient()) != nil {
			return nil, fmt.Errorf("%q is not a list of strings", arg.name)
		}
		tables = append(tables, names...)
	}
	return tables, nil
}

// Brief says nothing: a denial explains itself, and most sessions never call Notion.
func (App) Brief(context.Context, *guard.Request) (string, error) { return "", nil }
