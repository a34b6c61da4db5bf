package rpc

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
)

const (
	// Stateless is the revision of MCP that has no handshake and no session.
	Stateless = "2026-07-28"
	// LastWithSessions is the newest revision that begins with initialize.
	LastWithSessions = "2025-11-25"
)

// Versions lists the revisions that the gateway speaks, newest first.
func Versions() []string {
	return []string{Stateless, LastWithSessions, "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"}
}

// The members of _meta that take the place of the handshake and of the session.
const (
	MetaVersion      = "io.modelcontextprotocol/protocolVersion"
	MetaClient       = "io.modelcontextprotocol/clientInfo"
	MetaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	MetaLogLevel     = "io.modelcontextprotocol/logLevel"
	MetaServer       = "io.modelcontextprotocol/serverInfo"
	MetaSubscription = "io.modelcontextprotocol/subscriptionId"
)

// The error codes that the stateless revision adds.
const (
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
)

// Meta returns the _meta of a request or a notification.
func (m Message) Meta() rawjson.Object {
	return rawjson.Members(rawjson.Members(m.Params).Get("_meta"))
}

// WithMeta returns a request or a notification with one member of _meta set.
func (m Message) WithMeta(name string, value jsontext.Value) Message {
	return m.With("params", rawjson.Members(m.Params).With("_meta", m.Meta().With(name, value).JSON()).JSON())
}

// IsStateless reports whether a request names a version of its own, other than one that has sessions.
func (m Message) IsStateless() bool {
	if !m.IsRequest() {
		return false
	}
	meta := m.Meta()
	return meta.Get(MetaVersion) != nil && !HasSessions(meta.Text(MetaVersion))
}

// HasSessions reports whether a version is one of those that begin with initialize.
func HasSessions(version string) bool {
	return version != Stateless && slices.Contains(Versions(), version)
}

// UnsupportedVersion answers a request for a version that is not among [Versions].
func UnsupportedVersion(id jsontext.Value, requested string) Message {
	requested = fmt.Sprintf("%.100s", requested)
	answer := NewError(id, CodeUnsupportedVersion, fmt.Sprintf("[nsx] The protocol version %q is not supported. Use %s or %s.", requested, Stateless, LastWithSessions))
	data := rawjson.Object{}.With("supported", rawjson.Encode(Versions())).With("requested", rawjson.Encode(requested))
	return answer.With("error", rawjson.Members(answer.Error).With("data", data.JSON()).JSON())
}
