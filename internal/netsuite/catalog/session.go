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

// Identity returns what is cached of the session.
func (c Cache) Identity(ctx context.Context) (Identity, error) {
	list, err := c.Load(ctx, Session)
	if list.Count == 0 {
		return Identity{}, err
	}
	entry := list.Entries()[0]
	return Identity{AccountID: entry.ID, Environment: entry.Name, Version: entry.Detail, Stale: list.Stale}, err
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
	was, err := c.Identity(ctx)
	if err != nil || was.AccountID == "" || strings.EqualFold(was.AccountID, session.ID) {
		return false, err
	}
	_, err = c.Clear(ctx, Key{})
	return true, err
}
