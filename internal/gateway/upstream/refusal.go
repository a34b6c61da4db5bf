package upstream

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// statusError is a reply whose status is not a success.
type statusError struct {
	status int
	body   []byte
}

func newStatusError(reply *http.Response) *statusError {
	const longest = 4096
	refusal := &statusError{status: reply.StatusCode}
	if !isPage(reply) {
		refusal.body, _ = io.ReadAll(io.LimitReader(reply.Body, longest)) // without the body, the status is still reported
	}
	return refusal
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("HTTP %d %s", e.status, http.StatusText(e.status))
	if body := bytes.TrimSpace(e.body); len(body) > 0 {
		text += ": " + string(body)
	}
	switch {
	case e.status == http.StatusUnauthorized:
		text += "; the user must run `nsx login` at a terminal, or correct the gateway's --header, and restart the gateway"
	case e.status < http.StatusBadRequest, e.status == http.StatusMethodNotAllowed:
		text += "; the gateway's --url must be the server's streamable HTTP address itself"
	}
	return text
}

// LogValue leaves out the body, which may echo arguments or a token.
func (e *statusError) LogValue() slog.Value { return slog.StringValue(fmt.Sprint("HTTP ", e.status)) }

// refused returns the JSON-RPC error inside a refusal, unless the status says more.
func (s *session) refused(ctx context.Context, request rpc.Message, refusal *statusError) (rpc.Message, error) {
	answer, err := rpc.Parse(refusal.body)
	isError := err == nil && answer.Failed()
	isAnswer := isError && rpc.Key(answer.ID) == rpc.Key(request.ID)
	switch {
	case refusal.status == http.StatusUnauthorized, refusal.status == http.StatusTooManyRequests:
	case isAnswer && answer.Code() == rpc.CodeNoSuchMethod:
		return answer, nil // an unknown method may come with status 404, which here is no lost session
	case s.isForgotten(ctx, refusal):
		return rpc.Message{}, ErrSessionLost
	case isAnswer, isError && refusal.status == http.StatusBadRequest:
		return answer, nil
	}
	return rpc.Message{}, refusal
}

// isForgotten reports whether the server has lost the session, and then gives it up.
func (s *session) isForgotten(ctx context.Context, refusal *statusError) bool {
	// MCP says so with 404. Many servers use 400, which refuses single messages too.
	forgotten := s.hasID() && (refusal.status == http.StatusNotFound || refusal.status == http.StatusBadRequest && s.refusesPing(ctx))
	if forgotten {
		s.lose()
	}
	return forgotten
}

func (s *session) refusesPing(ctx context.Context) bool {
	reply, err := s.do(ctx, http.MethodPost, rpc.NewRequest(rawjson.Encode(rand.Text()), rpc.Ping, jsontext.Value("{}")).Raw, "")
	if err == nil {
		reply.Body.Close()
	}
	refusal, ok := errors.AsType[*statusError](err)
	return ok && refusal.status == http.StatusBadRequest
}
