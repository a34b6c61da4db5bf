// Package owntools offers nsx's operations as MCP tools, to clients that have no shell.
package owntools

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/store"
)

// Tools answers the tools that [guard.OwnTools] names.
type Tools struct {
	Store *store.Store
	// Remote is set if callers may be on other machines, and so have no use for a path.
	Remote bool
}

// List describes the tools.
func (Tools) List() []jsontext.Value { return nil }

// Call answers one of them.
func (Tools) Call(_ context.Context, call guard.Call) (guard.Result, error) {
	return guard.Result{}, fmt.Errorf("this gateway does not offer %s", call.Tool)
}
