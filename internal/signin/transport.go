package signin

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
)

// Source gives the access tokens of one sign-in.
type Source interface {
	// IsFor reports whether the token may go to an address.
	IsFor(address *url.URL) bool
	// Access returns a token. rejected is one that the server has turned down, or "".
	Access(ctx context.Context, rejected string) (string, error)
	// Refused returns the error for a token that was turned down though it is new.
	Refused(ctx context.Context, access string) error
}

// RefusedAnew is why a sign-in ends at [Source.Refused].
const RefusedAnew = "the server refuses even a new token"

// NewTransport returns base with the source's token added to the requests that it is for.
func NewTransport(source Source, base http.RoundTripper) http.RoundTripper {
	return transport{source: source, base: base}
}

type transport struct {
	source Source
	base   http.RoundTripper
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	// A redirect must not carry the token to another host.
	if !t.source.IsFor(request.URL) {
		return t.base.RoundTrip(request)
	}
	response, access, err := t.send(request, "")
	if err != nil || response.StatusCode != http.StatusUnauthorized {
		return response, err
	}
	response.Body.Close()

	// The server did nothing with a request that it answered 401, so even a write may go again.
	again := request.Clone(request.Context())
	if request.GetBody != nil {
		if again.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	response, access, err = t.send(again, access)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		response.Body.Close()
		return nil, t.source.Refused(request.Context(), access)
	}
	return response, err
}

func (t transport) send(request *http.Request, rejected string) (*http.Response, string, error) {
	access, err := t.source.Access(request.Context(), rejected)
	if err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, "", err
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+access)
	response, err := t.base.RoundTrip(request)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		hideToken(response, access)
	}
	return response, access, err
}

const hiddenToken = "(token)"

// hideToken edits a refusal that quotes the request, since its text is passed on to the client.
func hideToken(refusal *http.Response, access string) {
	const longest = 1 << 20
	body, _ := io.ReadAll(io.LimitReader(refusal.Body, longest)) // without the body, the status is still reported
	refusal.Body.Close()
	body = bytes.ReplaceAll(body, []byte(access), []byte(hiddenToken))
	refusal.Body, refusal.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	refusal.Header.Del("Content-Length")
}

func sameOrigin(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && first.Scheme == second.Scheme && first.Host == second.Host
}
