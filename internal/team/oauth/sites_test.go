package oauth

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"testing"
)

// publicAddress is what names resolve to. Nothing connects to it.
const publicAddress = "93.184.216.34"

// sites plays every client's web site. Its fetcher resolves no real name, and
// connects to this one mock whichever address it is told, so a broken check reaches nothing.
type sites struct {
	*http.ServeMux
	fetcher *fetcher

	mu      sync.Mutex
	answers map[string][]string
	dialled []string
}

func newSites(t *testing.T) *sites {
	s := &sites{ServeMux: http.NewServeMux(), fetcher: newFetcher(), answers: map[string][]string{}}
	mock := httptest.NewTLSServer(s)
	t.Cleanup(mock.Close)
	roots := x509.NewCertPool()
	roots.AddCert(mock.Certificate())
	s.fetcher.tls = &tls.Config{RootCAs: roots, ServerName: mock.Certificate().DNSNames[0]}
	s.fetcher.timeout *= 10 // the machine may be busy
	s.fetcher.resolve = s.resolve
	s.fetcher.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		s.mu.Lock()
		s.dialled = append(s.dialled, address)
		s.mu.Unlock()
		return new(net.Dialer).DialContext(ctx, network, mock.Listener.Addr().String())
	}
	return s
}

func (s *sites) resolve(_ context.Context, _, host string) (addresses []netip.Addr, _ error) {
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{literal}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	answers, ok := s.answers[host]
	if !ok {
		answers = []string{publicAddress}
	}
	for _, answer := range answers {
		addresses = append(addresses, netip.MustParseAddr(answer))
	}
	return addresses, nil
}

func (s *sites) point(host string, addresses ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers[host] = addresses
}

// takeDialled returns the addresses that the fetcher meant to connect to since the last call.
func (s *sites) takeDialled() (addresses []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	addresses, s.dialled = s.dialled, nil
	return addresses
}
