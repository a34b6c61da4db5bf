package config

import (
	"net/url"
	"strings"
)

// Scope says whose data something is: which account's, and behind the gateway which role's and caller's.
type Scope struct {
	Connector   string `json:"connector"`
	AccountID   string `json:"account_id,omitzero"`
	Environment string `json:"environment"`
	// Unconfirmed is set if the account or the environment was set with no person at a terminal.
	Unconfirmed bool `json:"unconfirmed,omitzero"`
	// Reported is what the account says of itself, where that was looked up.
	Reported Account `json:"reported,omitzero"`
	// ToolPrefix is what an aggregator puts before the names of the connector's tools.
	ToolPrefix string `json:"tool_prefix,omitzero"`
	// Sample is set for a sample company, whose data no connector shares.
	Sample bool `json:"sample,omitzero"`
	// Only the gateway knows a role and a caller.
	Role   string `json:"role,omitzero"`
	Caller string `json:"caller,omitzero"`
	// OwnRole is set if the caller signed in to the server under that role themselves.
	OwnRole bool `json:"own_role,omitzero"`
}

// SharedInRole returns the scope of what a person shares with the others who
// signed in under their role. Any other caller shares nothing.
func (s Scope) SharedInRole() Scope {
	if s.OwnRole {
		s.Caller = ""
	}
	return s
}

// Account is an account as its server names it.
type Account struct {
	ID          string `json:"account_id"`
	Environment string `json:"environment,omitzero"`
}

// IsContradicted reports whether the account names itself otherwise than the settings do.
func (s Scope) IsContradicted() bool {
	otherAccount := s.Reported.ID != "" && s.AccountID != "" && foldAccount(s.Reported.ID) != foldAccount(s.AccountID)
	return otherAccount || s.Reported.Environment != "" && !strings.EqualFold(s.Reported.Environment, s.Environment)
}

// ShownEnvironment returns the environment for a person to read: the account's own word, or else the setting with its doubt.
func (s Scope) ShownEnvironment() string {
	switch {
	case s.Reported.Environment != "":
		return s.Reported.Environment
	case s.Unconfirmed:
		return s.Environment + ", unconfirmed"
	}
	return s.Environment
}

// Scope returns the scope of the connector that these settings are for.
func (s Settings) Scope(connector string) Scope {
	return Scope{Connector: connector, AccountID: s.AccountID, Environment: s.Environment, Unconfirmed: len(s.Unconfirmed) > 0}
}

// Key is equal for two scopes exactly when they share data. It is stored, so
// its form never changes.
func (s Scope) Key() string {
	owner := "connector/" + foldConnector(s.Connector)
	if s.Sample {
		owner = "sample/" + s.Connector
	} else if s.AccountID != "" {
		owner = "account/" + url.PathEscape(foldAccount(s.AccountID))
	}
	key := owner + "/" + url.PathEscape(strings.ToLower(s.Environment))
	if s.Role != "" || s.Caller != "" {
		key += "/" + url.PathEscape(s.Role) + "/" + url.PathEscape(s.Caller)
	}
	return key
}

// One account is written 123_SB1 in its settings, and 123-sb1 in a host name.
func foldAccount(id string) string { return strings.ReplaceAll(strings.ToLower(id), "_", "-") }

// Route is equal for two scopes exactly when their calls take the same way to a
// server: one connector and, behind an aggregator, one prefix. No setting changes it.
func (s Scope) Route() string {
	// A host spells a dot in a tool's name as "_".
	return foldConnector(s.Connector) + "/" + strings.ReplaceAll(s.ToolPrefix, ".", "_")
}

// SameConnector reports whether two names mean one MCP server. The host shows
// "claude.ai NetSuite (prod)" but calls it claude_ai_NetSuite_prod.
func SameConnector(a, b string) bool { return foldConnector(a) == foldConnector(b) }

func foldConnector(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-'
	}), "_")
}
