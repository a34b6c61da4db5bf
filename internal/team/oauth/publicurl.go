package oauth

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
)

// ParsePublicURL reads a gateway's address, with or without /mcp, and returns its origin as a browser spells it.
func ParsePublicURL(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Hostname() == "" {
		return nil, errors.New("it must be an address such as https://nsx.example.com")
	}
	origin := &url.URL{Scheme: address.Scheme, Host: strings.TrimSuffix(strings.ToLower(address.Host), ":")}
	port, err := strconv.ParseUint(origin.Port(), 10, 16)
	path := strings.TrimSuffix(address.Path, "/")
	switch {
	case origin.Port() != "" && (err != nil || port == 0):
		return nil, errors.New("its port must be from 1 to 65535")
	case !isPlainASCII(origin.Host):
		return nil, errors.New("its host must be in ASCII; write an international name in its xn-- form")
	case path != "" && path != mcpPath || address.User != nil || strings.ContainsAny(text, "?#"):
		return nil, errors.New("it must be a host alone, with no path, query or user; give the gateway a name of its own")
	case origin.Scheme == "http" && !isLoopback(origin):
		return nil, errors.New("it must begin with https://, since tokens and cookies go there; plain http is for localhost")
	case origin.Scheme == "https" && port == 443, origin.Scheme == "http" && port == 80:
		origin.Host = strings.TrimSuffix(origin.Host, ":"+origin.Port())
	}
	return origin, nil
}
