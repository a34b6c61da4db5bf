package oauth

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	// fetchTimeout is well within the 10 s that claude.ai waits for a token.
	fetchTimeout = 5 * time.Second
	// mostFetches bounds the connections that strangers can have one replica open.
	mostFetches = 16
)

var (
	errNotPublic = errors.New("its host is not at a public address")
	// errUnreachable stands for every fault of the network, since the details would tell a stranger which names exist inside it.
	errUnreachable = errors.New("it is not at a public https address that answers in time")
)

// fetcher reads small documents at addresses that anyone may name, and so only from the public internet.
type fetcher struct {
	resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
	tls     *tls.Config
	timeout time.Duration
	slots   chan struct{}
}

func newFetcher() *fetcher {
	return &fetcher{
		resolve: net.DefaultResolver.LookupNetIP, dial: new(net.Dialer).DialContext,
		timeout: fetchTimeout, slots: make(chan struct{}, mostFetches),
	}
}

func (f *fetcher) get(ctx context.Context, address string) ([]byte, http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	select {
	case f.slots <- struct{}{}:
		defer func() { <-f.slots }()
	case <-ctx.Done():
		return nil, nil, errors.New("too many documents are being fetched")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Scheme != "https" || request.URL.User != nil {
		return nil, nil, errors.New("it is not a plain https address")
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "nsx")
	// A bare transport follows no redirect. It has no proxy, which would resolve the name itself.
	transport := &http.Transport{
		// The context that a transport dials with has lost the request's deadline.
		DialContext:     func(_ context.Context, _, hostPort string) (net.Conn, error) { return f.dialPublic(ctx, hostPort) },
		TLSClientConfig: f.tls, TLSHandshakeTimeout: f.timeout, DisableKeepAlives: true, MaxResponseHeaderBytes: largestMetadata,
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errUnreachable, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("its server answered %d", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, largestMetadata+1))
	// A server may end its answer cleanly when the deadline hangs up on it, so a part could pass for the whole.
	err = cmp.Or(err, ctx.Err())
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("%w: %w", errUnreachable, err)
	case len(body) > largestMetadata:
		return nil, nil, fmt.Errorf("it has more than %d bytes", largestMetadata)
	}
	return body, response.Header, nil
}

// dialPublic connects to the very addresses that it checked, so a name that resolves differently the next time gains nothing.
func (f *fetcher) dialPublic(ctx context.Context, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := f.resolve(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if len(addresses) == 0 || slices.ContainsFunc(addresses, func(a netip.Addr) bool { return !isPublic(a) }) {
		return nil, errNotPublic
	}
	for _, address := range addresses {
		// An address that stays silent, as IPv6 does on some networks, must leave time for the next.
		attempt, cancel := context.WithTimeout(ctx, f.timeout/time.Duration(min(len(addresses), 3)))
		var conn net.Conn
		conn, err = f.dial(attempt, "tcp", net.JoinHostPort(address.Unmap().String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
	}
	return nil, err
}

func isPublic(address netip.Addr) bool {
	address = address.Unmap()
	return address.IsGlobalUnicast() && !address.IsPrivate() && address.Zone() == "" &&
		!slices.ContainsFunc(reserved(), func(block netip.Prefix) bool { return block.Contains(address) })
}

// reserved are the blocks that netip calls global, though they lead nowhere, or into a network of one's own.
var reserved = sync.OnceValue(func() (blocks []netip.Prefix) {
	for _, block := range []string{
		"0.0.0.0/8", "192.0.0.0/24", "240.0.0.0/4", "2001::/23", // reserved
		"100.64.0.0/10", "198.18.0.0/15", "168.63.129.16/32", // carriers, VPNs and clouds use these inside
		"192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20", // examples
		"192.88.99.0/24", "2002::/16", // 6to4, which can carry a private address
		"::/3", "4000::/2", "8000::/1", // all IPv6 outside 2000::/3, with NAT64
	} {
		blocks = append(blocks, netip.MustParsePrefix(block))
	}
	return blocks
})
