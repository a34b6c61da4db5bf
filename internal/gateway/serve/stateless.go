package serve

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
	"nsx/internal/rawjson"
)

// checkVersion refuses a protocol version that the gateway does not speak. The oldest clients name none.
func (v *visit) checkVersion() *refusal {
	for _, version := range v.request.Header.Values(upstream.VersionHeader) {
		if !slices.Contains(rpc.Versions(), version) {
			return &refusal{http.StatusBadRequest, rpc.UnsupportedVersion(nil, version)}
		}
	}
	return nil
}

// isStateless reports whether a POST belongs to no session and begins none.
func (v *visit) isStateless() bool {
	named := v.request.Header.Get(upstream.VersionHeader) == rpc.Stateless
	if v.request.Header.Get(upstream.SessionHeader) != "" {
		return named && v.message.IsStateless()
	}
	return v.message.IsStateless() || named && v.message.Method != rpc.Initialize
}

// postStateless answers a message of the stateless revision. A client that hangs up withdraws its request.
func (s *Server) postStateless(v *visit) *refusal {
	if refused := v.checkHeaders(); refused != nil {
		return refused
	}
	if v.message.Method == rpc.Listen {
		s.whileAdmitted(v)
	}
	ctx := v.request.Context()
	if !v.message.IsRequest() {
		s.bridge.Notify(ctx, v.message, v.caller)
		v.WriteHeader(http.StatusAccepted)
		return nil
	}
	reply := newReply(v)
	reply.statusOf = statelessStatus
	answer, done := s.bridge.Begin(v.message, v.caller, reply.send), make(chan error, 1)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		done <- answer(ctx)
	}()
	reply.hold(ended)
	if ctx.Err() != nil {
		return nil
	}
	return refusalFor(<-done)
}

// refusalFor returns the refusal of a request that the gateway has no room or no time left for, or nil.
func refusalFor(err error) *refusal {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, gateway.ErrBusy):
		return refuse(http.StatusTooManyRequests, "The request must wait, since %v. Try again shortly.", err)
	}
	return stopping()
}

// checkHeaders refuses a request whose headers, by which a proxy may have routed or allowed it, say something else than its body.
func (v *visit) checkHeaders() *refusal {
	mismatch := func(name, want string) *refusal {
		if got := v.request.Header.Values(name); len(got) == 1 && (got[0] == want || decoded(got[0]) == want) {
			return nil
		}
		words := fmt.Sprintf("[nsx] The header %s must be %.200q, as in the body.", name, want)
		return &refusal{http.StatusBadRequest, rpc.NewError(nil, rpc.CodeHeaderMismatch, words)}
	}
	if v.message.IsResponse() {
		return refuse(http.StatusBadRequest, "MCP %s has no requests of the server to respond to. Repeat the call with inputResponses.", rpc.Stateless)
	}
	if v.message.IsStateless() {
		version := v.message.Meta().Text(rpc.MetaVersion)
		if version != rpc.Stateless && v.request.Header.Get(upstream.VersionHeader) == "" {
			return &refusal{http.StatusBadRequest, rpc.UnsupportedVersion(nil, version)}
		}
		if refused := mismatch(upstream.VersionHeader, version); refused != nil {
			return refused
		}
	}
	if refused := mismatch("Mcp-Method", v.message.Method); refused != nil {
		return refused
	}
	switch params := rawjson.Members(v.message.Params); v.message.Method {
	case rpc.CallTool, rpc.GetPrompt:
		return mismatch("Mcp-Name", params.Text("name"))
	case rpc.ReadResource:
		return mismatch("Mcp-Name", params.Text("uri"))
	}
	return nil
}

// decoded returns the value of a header, which is wrapped if it is not plain ASCII.
func decoded(header string) string {
	encoded, opens := strings.CutPrefix(header, "=?base64?")
	encoded, closes := strings.CutSuffix(encoded, "?=")
	if value, err := base64.StdEncoding.DecodeString(encoded); opens && closes && err == nil {
		return string(value)
	}
	return header
}

// statelessStatus returns the HTTP status that the stateless revision gives a response.
func statelessStatus(response rpc.Message) int {
	switch response.Code() {
	case rpc.CodeNoSuchMethod:
		return http.StatusNotFound
	case rpc.CodeInvalidParams, rpc.CodeUnsupportedVersion, rpc.CodeMissingCapability:
		return http.StatusBadRequest
	}
	return http.StatusOK
}
