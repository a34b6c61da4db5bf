package web

import (
	"crypto/sha256"
	_ "embed" // for the stylesheet
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"nsx/internal/audit/report"
)

//go:embed site.css
var siteStyle string

func style() string { return report.Style() + siteStyle }

var styleHash = sync.OnceValue(func() string {
	sum := sha256.Sum256([]byte(style()))
	return base64.StdEncoding.EncodeToString(sum[:])
})

func setHeaders(header http.Header, redirects []string) {
	header.Set("Content-Security-Policy", fmt.Sprintf(
		"default-src 'none'; style-src 'sha256-%s'; form-action %s; base-uri 'none'; frame-ancestors 'none'", styleHash(), formAction(redirects)))
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	// With no-referrer, a browser would send "Origin: null" with the site's own forms.
	header.Set("Referrer-Policy", "same-origin")
}

// formAction lists where a form may lead. Browsers apply it to every redirect that follows the form too.
func formAction(redirects []string) string {
	if len(redirects) == 0 {
		return "'self'"
	}
	// A sign-in may pass through a company's identity provider, whose address nsx cannot know.
	sources := []string{"'self'", "https:"}
	for _, address := range redirects {
		target, err := url.Parse(address)
		switch {
		case err != nil, target.Scheme == "", target.Scheme == "https":
		case target.Scheme == "http" && isPlainHost(target.Host):
			sources = append(sources, "http://"+target.Host)
		default: // an app's own scheme, or a host that a policy cannot spell, such as [::1]
			sources = append(sources, target.Scheme+":")
		}
	}
	return strings.Join(sources, " ")
}

func isPlainHost(host string) bool {
	return host != "" && strings.Trim(strings.ToLower(host), "abcdefghijklmnopqrstuvwxyz0123456789.-:") == ""
}
