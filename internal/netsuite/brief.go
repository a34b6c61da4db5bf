package netsuite

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/netsuite/writes"
	"nsx/internal/table"
)

// briefChars leaves room for other apps in a briefing of under 1,500 characters.
const briefChars = 1300

// Brief tells a new session how NetSuite calls are guarded, and what is known of the account.
func (App) Brief(ctx context.Context, request *guard.Request) (string, error) {
	workOnThem := request.Wording.Of(advice.Suggest("results agg").With("id", "ID")) + " and its like"
	profit := advice.Suggest("ledger").With("view", "activity").With("accounts", []string{"net income"}).With("period", "Q3")
	lines := []string{
		"nsx guards NetSuite calls. For any figure, ask its ledger first, with no look-up, as in " + request.Wording.Of(profit) + ".",
		"SuiteQL known to give a wrong number is denied, with its fix. Cap rows with ORDER BY … FETCH FIRST n ROWS ONLY.",
		"Results are saved (r_…); large ones are summarised. Work on them with " + workOnThem +
			" and do not query again. Never present a partial total as complete.",
	}
	account, inUse, err := briefedAccount(ctx, request)
	if account.Settings.ReadOnly {
		lines = append(lines, "Writes are denied: read_only is on.")
	}
	if err != nil {
		return strings.Join(lines, "\n"), err
	}
	if unknown, _ := writes.Brief(ctx, request); unknown != "" { // accountBrief reports a broken folder
		lines = append(lines, unknown)
	}
	if inUse != "" {
		lines = append(lines, inUse)
	}
	account.SetPrefix(App{}.Prefix(ctx, account))
	if account.Prefix != "" {
		lines = append(lines, fmt.Sprintf("Where nsx names an ns_* tool, put %s before it.", table.Quote(account.Prefix, briefedWidth)))
	}
	isGateway := request.Connector != "" // a hook's briefing is for no one connector
	known, err := accountBrief(ctx, account, isGateway, briefChars-utf8.RuneCountInString(strings.Join(lines, "\n")))
	return strings.Join(append(lines, known...), "\n"), err
}

// briefedAccount returns the request of the connector that the session's
// look-ups will use, and a line that names it.
func briefedAccount(ctx context.Context, request *guard.Request) (account *guard.Request, inUse string, err error) {
	if request.Connector != "" {
		return request, "", nil
	}
	connectors, err := Connectors(ctx, request.Store, request.Session)
	if len(connectors) == 0 {
		return request, "", err
	}
	account = request.On(connectors[0])
	inUse = fmt.Sprintf("Commands use the connector %s (%s)", cite(account.Connector), table.Line(account.Scope.ShownEnvironment(), briefedWidth))
	if len(connectors) > 1 {
		return account, inUse + "; --connector picks another.", nil
	}
	return account, inUse + ".", nil
}
