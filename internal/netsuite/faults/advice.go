package faults

import (
	"fmt"
	"strings"

	"nsx/internal/table"
)

const nameWidth = 80

// Limit says why a call was turned away for now, or "" if it was not.
func (f Fault) Limit() string {
	switch f.Class {
	case RateLimit:
		return "NetSuite limits the calls in flight, which all of the account's integrations share. Make one call at a time."
	case HiddenHTTP:
		return "The host does not show the HTTP status, but a rate limit looks like this. Make one call at a time."
	}
	return ""
}

// Advice returns the next step.
func (f Fault) Advice() string {
	switch f.Class {
	case RateLimit, HiddenHTTP:
		return f.Limit() + " Retry after 5 s, then 10 s, then 20 s, and then stop and tell the user."
	case Unreachable:
		return "The connector could not be reached, or the connection was lost. Ask the user to reconnect it with /mcp. A result above 16 MB also ends this way: if the call was large, ask for less."
	case NoDatabase:
		return "The gateway lost its own database, and nothing is wrong with the call. Make it again shortly, and if that fails tell the user."
	case Auth:
		return "The sign-in to NetSuite is no longer valid. Do not retry: ask the user to sign in again with /mcp, or with `nsx login` if the connector is behind the nsx gateway."
	case Permission:
		return fmt.Sprintf("The connector's role lacks %s. Do not retry: tell the user, whose NetSuite admin can grant it.", named("the permission", f.Subject, "a permission for this"))
	case Syntax:
		return fmt.Sprintf("NetSuite could not parse the query%s. Fix the syntax at that position and send it again.", position(f.Subject))
	case Unsupported:
		return "NetSuite does not support something in the query's syntax. With GROUP BY, ORDER BY the expression itself and not its alias. Otherwise replace WITH by a subquery, and drop LISTAGG."
	case BadField:
		return fmt.Sprintf("NetSuite does not know %s. Refresh the fields of %s with ns_getSuiteQLMetadata, fix the name and retry once.", named("the field", f.Subject, "a field"), named("the table", f.Table, "its table"))
	case NotExposed:
		return fmt.Sprintf("NetSuite does not expose %s to SuiteQL, so fresh metadata will not help. Do not retry with it: use another column, or read it with ns_getRecord or a saved search.", named("the field", f.Subject, "a field"))
	case BadDate:
		return fmt.Sprintf("NetSuite read %s by the date format of the connector's user%s, and it does not fit. In SuiteQL, give each date with its format, as in TO_DATE('2026-03-31', 'YYYY-MM-DD').", named("the text", f.Subject, "a text"), named(", which is", f.DateFormat, ""))
	case Locked:
		return "A workflow locks this record, so no retry and no other value will help. SuiteQL can still read it. To change it, tell the user: the workflow must release it first."
	case Unexpected:
		return "A wrong column name or alias gives this error, so check those fields first with ns_getSuiteQLMetadata. Do not retry the call unchanged."
	case HiddenTable:
		return fmt.Sprintf("The connector's role cannot see %s, or there is none of that name. Do not retry: use another table, or tell the user that the role lacks the permission.", named("the table", f.Subject, "a table"))
	case SearchType:
		return "This saved search needs `type`. Repeat the call with `type` set to its record type from ns_listSavedSearches, without spaces (System Note becomes SystemNote)."
	case RecordType:
		return fmt.Sprintf("NetSuite does not know %s. Use the REST name: vendorbill, not VendBill.", named("the record type", f.Subject, "that record type"))
	case NotFound:
		return "NetSuite found no such record. Check the id: it is the internal id, not the document number, and belongs to one record type."
	case BadArgument:
		return fmt.Sprintf("The call lacks %s. Supply it and call again.", named("the argument", f.Subject, "a required argument"))
	case BadValue:
		return fmt.Sprintf("NetSuite rejected or missed %s. Fix it; for a write, fix `data` and preview it again.", named("the value of", f.Subject, "a value"))
	case Duplicate:
		return "The record already exists, so nothing was created. Do not retry, and do not change the externalId: look the record up by that externalId."
	case Language:
		return "NetSuite's REST services refuse the language of the connector's user. Do not retry: a NetSuite admin must change it."
	case Metadata:
		return fmt.Sprintf("NetSuite could not describe %s, usually because of a broken custom field. Query the table anyway.", named("the table", f.Subject, "the table"))
	case TooHeavy:
		return "The call timed out or was too heavy. Narrow it: fewer periods, rows or columns, or totals in place of rows."
	case TooLarge:
		return "The result was above the host's 16 MB and is lost. Narrow the call to ask for less: smaller pages, fewer columns, or totals in place of rows."
	case Opaque:
		return "The connector gave no cause. Send reportId and other report ids as numbers, not strings, and narrow a heavy report. If it fails again, ask the user to reconnect with /mcp."
	}
	return "nsx does not know this error. It is not data, and not an empty result. Read the message, fix the call if it says how, and otherwise tell the user."
}

// named quotes the server's word for something, which is untrusted text.
func named(noun, name, otherwise string) string {
	name = strings.TrimSpace(name)
	if name == "" {
		return otherwise
	}
	return noun + " " + table.Quote(name, nameWidth)
}

// position words the "token(line,column" of a syntax error.
func position(near string) string {
	at := strings.LastIndex(near, "(")
	if at < 0 {
		return ""
	}
	line, column, _ := strings.Cut(near[at+1:], ",")
	return fmt.Sprintf(" near %s, at line %s, column %s", table.Quote(near[:at], nameWidth), line, column)
}
