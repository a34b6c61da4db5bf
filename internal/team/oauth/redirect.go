package oauth

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/zitadel/oidc/v3/pkg/op"

	"nsx/internal/table"
)

const (
	mostRedirects  = 10
	longestAddress = 1024
)

var errOtherScheme = errors.New("it must be https, or http on localhost")

// parseRedirect accepts an https address, or one on loopback.
func parseRedirect(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	switch {
	case len(text) > longestAddress:
		return nil, fmt.Errorf("it has more than %d characters", longestAddress)
	// In plain ASCII the host that a person reads is the host that their browser goes to.
	case err != nil || !isPlainASCII(text) || strings.Contains(text, `\`) || !isPlainASCII(address.Host):
		return nil, errors.New("it is not a URL in plain ASCII")
	case address.Scheme != "https" && address.Scheme != "http":
		return nil, errOtherScheme
	case address.Hostname() == "" || address.User != nil || strings.Contains(text, "#"):
		return nil, errors.New("it must have a host, and neither a user nor a fragment")
	case address.Scheme == "http" && !isLoopback(address):
		return nil, errors.New("plain http is allowed only on localhost")
	}
	return address, nil
}

func isPlainASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '!' || r > '~' })
}

func isLoopback(address *url.URL) bool {
	_, loopback := op.HTTPLoopbackOrLocalhost(address.String())
	return loopback
}

// usableRedirects checks the addresses that a client lists. One in an app's own scheme is
// left out, since a client such as Cursor lists it beside others that it can use as well.
func usableRedirects(listed []string) ([]string, error) {
	if len(listed) == 0 || len(listed) > mostRedirects {
		return nil, fmt.Errorf("redirect_uris must list 1 to %d addresses", mostRedirects)
	}
	var usable []string
	for i, text := range listed {
		_, err := parseRedirect(text)
		isLastHope := len(usable) == 0 && i == len(listed)-1
		switch {
		case err == nil:
			usable = append(usable, text)
		case !errors.Is(err, errOtherScheme) || isLastHope:
			return nil, fmt.Errorf("the redirect %s cannot be used: %w", table.Quote(text, 100), err)
		}
	}
	return usable, nil
}

// redirectsTo compares exactly, but for the port on loopback, which a program picks as it starts.
// The library's own check would also let the scheme and the loopback host differ.
func (c *client) redirectsTo(text string) bool {
	asked, err := parseRedirect(text)
	return err == nil && slices.ContainsFunc(c.Redirects, func(registered string) bool {
		known, err := url.Parse(registered)
		return registered == text || err == nil && isLoopback(asked) &&
			known.Scheme == asked.Scheme && known.Hostname() == asked.Hostname() && known.RequestURI() == asked.RequestURI()
	})
}
