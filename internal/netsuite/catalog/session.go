package catalog

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"
)

// Identity is the account that the connector is signed in to, as ns_getSessionInfo gave it.
type Identity struct {
	// AccountID is "" if the tool has not answered yet.
	AccountID string
	// Environment is NetSuite's word in lower case, such as "production" or "sandbox", or "".
	Environment string
	Version     string
	Stale       bool
}

// Identity returns the connector's latest answer. It looks in every scope,
// since a change of settings does not change what the connector is signed in to.
func (c Cache) Identity(ctx context.Context) (Identity, error) {
	lists, err := c.lists(ctx, `SELECT section, subject, fetched, doubted, count, source, body, NULL FROM catalog_lists
		WHERE section = ? AND subject = ? ORDER BY fetched DESC, rowid DESC LIMIT 1`, Session, c.connector)
	if len(lists) == 0 {
		return Identity{}, err
	}
	entry := decode(lists[0].body)
	return Identity{AccountID: entry.ID, Environment: entry.Name, Version: entry.Detail, Stale: lists[0].Stale}, err
}

func parseSession(payload gjson.Result) ([]Entry, error) {
	account := payload.Get("account")
	if !account.Exists() {
		account = payload.Get("data.account")
	}
	entry := Entry{
		ID:     clean(scalar(account.Get("accountId"))),
		Name:   clean(strings.ToLower(account.Get("environmentType").Str)),
		Detail: scalar(account.Get("version")),
	}
	if entry.ID == "" {
		return nil, errShape
	}
	return []Entry{entry}, nil
}

// forgetOtherAccount empties the cache if the connector has been pointed at
// another account since, and reports whether it did.
func (c Cache) forgetOtherAccount(ctx context.Context, session Entry) (bool, error) {
	was, err := c.Load(ctx, Session)
	if _, same := was.Find(session.ID); err != nil || same || !was.Cached() {
		return false, err
	}
	_, err = c.Clear(ctx, Key{})
	return true, err
}
