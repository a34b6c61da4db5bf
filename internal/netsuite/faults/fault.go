// Package faults finds the connector's errors, even inside successful results,
// sorts them into classes and knows the next step for each.
package faults

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Class is a kind of error with one next step.
type Class string

// The classes. Their names are audited.
const (
	Unknown     Class = "unknown"
	RateLimit   Class = "rate limit"
	HiddenHTTP  Class = "http error"
	Unreachable Class = "unreachable"
	NoDatabase  Class = "database down"
	Auth        Class = "auth"
	Permission  Class = "permission"
	Syntax      Class = "syntax"
	Unsupported Class = "unsupported search"
	BadField    Class = "bad field"
	NotExposed  Class = "field not exposed"
	BadDate     Class = "bad date"
	Locked      Class = "locked record"
	Unexpected  Class = "unexpected error"
	HiddenTable Class = "hidden table"
	SearchType  Class = "search type"
	RecordType  Class = "record type"
	NotFound    Class = "not found"
	BadArgument Class = "bad argument"
	BadValue    Class = "bad value"
	Duplicate   Class = "duplicate"
	Language    Class = "language"
	Metadata    Class = "metadata"
	TooHeavy    Class = "too heavy"
	TooLarge    Class = "too large"
	Opaque      Class = "opaque"
)

// Fault is one error of the connector.
type Fault struct {
	Class Class
	// Message is the error's text, out of its envelopes.
	Message string
	// Status is the HTTP status, where the error gave one.
	Status int
	// Subject is what the message names: a field, table, permission, argument or position.
	Subject string
	// Table is the table of a bad field, where the message names it.
	Table string
	// DateFormat is the format in which NetSuite expected a bad date.
	DateFormat string
}

// MayHaveRun reports whether NetSuite may have carried the call out all the same.
func (f Fault) MayHaveRun() bool {
	switch f.Class {
	case Unknown, HiddenHTTP, Unreachable, NoDatabase, Unexpected, TooHeavy, TooLarge, Opaque:
		return f.Status < 400 || f.Status == 408 || f.Status >= 500
	}
	return false
}

// Find returns the error inside the payload of a successful result, if there
// is one. Sent are the call's argument values, which the error may echo.
func Find(payload string, sent []string) (Fault, bool) {
	if !isError(strings.TrimSpace(payload)) {
		return Fault{}, false
	}
	return Classify(payload, sent), true
}

// Classify sorts the text of a failed call, in whatever envelope.
func Classify(text string, sent []string) Fault {
	fault := unwrap(strings.TrimSpace(text))
	switch fault.Status {
	case 429:
		fault.Class = RateLimit
		return fault
	case 401:
		fault.Class = Auth
		return fault
	}
	var detail string
	fault.Class, fault.Subject, detail = match(fault.Message, sent)
	switch fault.Class {
	case Unknown:
		fault.Class = classOfStatus(fault)
	case BadDate:
		fault.DateFormat = detail
	case BadField, NotExposed:
		fault.Table = detail
	}
	return fault
}

func classOfStatus(fault Fault) Class {
	switch {
	case fault.Status == 400:
		return BadValue
	case fault.Status == 403:
		return Permission
	case fault.Status == 404:
		return NotFound
	case fault.Status == 408 || fault.Status == 504:
		return TooHeavy
	case fault.Status == 502 || fault.Status == 503:
		return Unreachable
	case fault.Status == 0 && strings.Contains(fault.Message, "Error POSTing to endpoint"):
		return HiddenHTTP
	}
	return Unknown
}

// An error may echo a query of 1 MB, but anything far larger is data.
const longestError = 4 << 20

func isError(payload string) bool {
	if payload == "" || len(payload) > longestError {
		return false
	}
	switch payload[0] {
	case '[':
		return false
	case '{':
		found := false
		gjson.Parse(payload).ForEach(func(key, value gjson.Result) bool {
			found = signalsError(key.Str, value)
			return !found
		})
		return found
	case '"':
		payload = gjson.Parse(payload).Str
	}
	if _, _, ok := cutStatus(payload); ok || strings.HasPrefix(strings.ToLower(payload), "error") {
		return true
	}
	// Prose that merely mentions a time-out further on is not an error.
	const opening = 200
	class, _, _ := match(payload[:min(len(payload), opening)], nil)
	return class != Unknown
}

func signalsError(key string, value gjson.Result) bool {
	switch key {
	case "success":
		return value.Type == gjson.False
	case "error":
		return value.Str != "" || value.Type == gjson.True || len(value.Map()) > 0
	case "o:errorDetails":
		return true
	}
	return false
}

// unwrap peels the envelopes off an error: JSON strings, {"error": …},
// "HTTP 400: …" and the REST API's problem details, in any nesting.
func unwrap(text string) Fault {
	if status, rest, ok := cutStatus(text); ok {
		fault := unwrap(rest)
		fault.Status = status
		if fault.Message == "" {
			fault.Message = text
		}
		return fault
	}
	if !gjson.Valid(text) {
		return Fault{Message: text}
	}
	value := gjson.Parse(text)
	if value.Type == gjson.String {
		return unwrap(strings.TrimSpace(value.Str))
	}
	fault := unwrapObject(value.Map())
	if fault.Message == "" {
		fault.Message = text
	}
	return fault
}

func unwrapObject(fields map[string]gjson.Result) Fault {
	var fault Fault
	if inner := fields["error"]; inner.Type == gjson.String || inner.IsObject() {
		fault = unwrap(strings.TrimSpace(inner.String()))
	}
	if status := fields["status"]; status.Exists() {
		fault.Status = int(status.Int())
	}
	parts := []string{fault.Message}
	for _, detail := range fields["o:errorDetails"].Array() {
		about := detail.Map()
		parts = append(parts, about["detail"].Str, about["o:errorCode"].Str)
	}
	parts = append(parts, fields["message"].Str, fields["error_description"].Str, fields["code"].Str, fields["title"].Str)
	fault.Message = strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
	return fault
}

// cutStatus splits "HTTP 429: rest".
func cutStatus(text string) (status int, rest string, ok bool) {
	const digits = 3
	rest, ok = strings.CutPrefix(text, "HTTP ")
	if !ok || len(rest) < digits {
		return 0, "", false
	}
	status, err := strconv.Atoi(rest[:digits])
	return status, strings.TrimLeft(rest[digits:], ": "), err == nil && status >= 400
}
