package oauth

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOnlyPublicAddressesAreDialled(t *testing.T) {
	t.Parallel()
	s := newSites(t)
	s.HandleFunc("/doc", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") })
	for address := range strings.FieldsSeq(`127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8
		198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 fe80::1 fc00::1 fec0::1 ff02::1
		64:ff9b::a00:1 2002:a00:1::1 2001::1 2001:db8::1`) {
		s.point("inside.invalid", address)
		s.point("mixed.invalid", publicAddress, address)
		literal := address
		if strings.Contains(address, ":") {
			literal = "[" + address + "]"
		}
		for _, host := range []string{"inside.invalid", "mixed.invalid", literal} {
			if _, _, err := s.fetcher.get(t.Context(), "https://"+host+"/doc"); !errors.Is(err, errNotPublic) {
				t.Errorf("%s at %s: %v", host, address, err)
			}
		}
	}
	if _, _, err := s.fetcher.get(t.Context(), "http://plain.invalid/doc"); err == nil {
		t.Error("plain http was fetched")
	}
	if dialled := s.takeDialled(); len(dialled) > 0 {
		t.Errorf("dialled %v", dialled)
	}

	s.point("six.invalid", "2606:2800:220:1::1")
	for host, want := range map[string]string{"four.invalid": publicAddress + ":443", "six.invalid:8443": "[2606:2800:220:1::1]:8443"} {
		body, _, err := s.fetcher.get(t.Context(), "https://"+host+"/doc")
		if dialled := s.takeDialled(); err != nil || string(body) != "{}" || !slices.Equal(dialled, []string{want}) {
			t.Errorf("%s: %q, %v, by way of %v", host, body, err, dialled)
		}
	}
}

func TestAFetchIsLimited(t *testing.T) {
	t.Parallel()
	s := newSites(t)
	s.HandleFunc("/doc", func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	s.Handle("/moved", http.RedirectHandler("/doc", http.StatusFound))
	s.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprint(w, strings.Repeat(" ", 1024))
		}
	})
	s.HandleFunc("/stalled", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "{")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	expect := func(path, want string) {
		t.Helper()
		if _, _, err := s.fetcher.get(t.Context(), "https://app.invalid"+path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
	expect("/moved", "answered 302")
	expect("/endless", "more than 32768 bytes")
	s.fetcher.tls.ServerName = ""
	expect("/doc", "certificate")
	s.fetcher.tls = s.fetcher.tls.Clone()
	s.fetcher.tls.ServerName, s.fetcher.timeout = "example.com", 300*time.Millisecond
	expect("/stalled", "answers in time")
}
