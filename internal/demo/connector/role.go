package connector

import (
	"fmt"
	"net/http"
	"slices"

	"nsx/internal/demo/record"
	"nsx/internal/netsuite/tool"
)

// User is whoever makes a call. The zero value is nobody in particular, who may do everything.
type User struct {
	// Entity is the internal id of an employee.
	Entity int
	Name   string
	Role   Role
}

// Role decides what a user sees and writes.
type Role struct {
	ID   int
	Name string
	// ReadOnly takes the tools that write off the list.
	ReadOnly bool
	// Writes, unless empty, are the only record types that the role may write.
	Writes []string
	// HiddenTables are hidden besides those of [Options].
	HiddenTables []string
}

// Tools lists the tools that a role is offered.
func (r Role) Tools() []Tool {
	return slices.DeleteFunc(Tools(), func(t Tool) bool { return r.ReadOnly && tool.Changes(t.Name) })
}

// writableType is [Connector.recordType] for a write.
func (c *Connector) writableType(argument, name string) (record.Type, error) {
	t, err := c.recordType(argument, name)
	if allowed := c.user.Role.Writes; err == nil && len(allowed) > 0 && !slices.Contains(allowed, t.Name) {
		return t, &record.Error{
			Status: http.StatusForbidden, Code: "INSUFFICIENT_PERMISSION",
			Detail: fmt.Sprintf("Permission Violation: You need  the '%s' permission to access this page.", t.Name),
		}
	}
	return t, err
}
