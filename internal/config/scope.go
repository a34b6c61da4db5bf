package config

import (
	"net/url"
	"strings"
)

// Scope says whose data something is. Everything stored is keyed by one.
type Scope struct {
	Connector   string `json:"connector"`
	AccountID   string `json:"account_id,omitzero"`
	Environment string `json:"environment"`
	// Unconfirmed is set if the account or the environment was set with no person at a terminal.
	Unconfirmed bool `json:"unconfirmed,omitzero"`
	// ToolPrefix is what an aggregator puts before the names of the connector's tools.
	ToolPrefix string `json:"tool_prefix,omitzero"`
	// Only the gateway knows a role and a caller.
	Role   string `json:"role,omitzero"`
	Caller string `json:"caller,omitzero"`
}

// Scope returns the scope of the connector that these settings are for.
func (s Settings) Scope(connector string) Scope {
	return Scope{Connector: connector, AccountID: s.AccountID, Environment: s.Environment, Unconfirmed: len(s.Unconfirmed) > 0}
}

// Key is equal for two scopes exactly when they share data. It is stored, so
// its form never changes.
func (s Scope) Key() string {
	owner := "connector/" + foldConnector(s.Connector)
	if s.AccountID != "" {
		owner = "account/" + url.PathEscape(foldAccount(s.AccountID))
	}
	key := owner + "/" + url.PathEscape(strings.ToLower(s.Environment))
	if s.Role != "" || s.Caller != "" {
		key += "/" + url.PathEscape(s.Role) + "/" + url.PathEscape(s.Caller)
	}
	return key
}

// SameAccount reports whether two ids mean one account.
func SameAccount(a, b string) bool { return foldAccount(a) == foldAccount(b) }

// NetSuite writes one account as 123_SB1 and as 123-sb1.
func foldAccount(id string) string { return strings.ReplaceAll(strings.ToLower(id), "_", "-") }

// SameConnector reports whether two names mean one MCP server. The host shows
// "claude.ai NetSuite (prod)" but calls it claude_ai_NetSuite_prod.
func SameConnector(a, b string) bool { return foldConnector(a) == foldConnector(b) }

func foldConnector(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-'
	}), "_")
}
