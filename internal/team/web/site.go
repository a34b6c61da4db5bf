// Package web is what all pages of a team's gateway share: the layout, the
// headers that keep a page to itself, and the checks of a posted form.
package web

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"time"

	"github.com/dustin/go-humanize"
)

// TokenField is the name of the form field that holds the CSRF token.
const TokenField = "csrf"

// tokenCookie holds it too.
const tokenCookie = "nsx-form"

// formLimit is the size of a posted form that has no file.
const formLimit = 64 << 10

// How long a browser may take to send a form, and one with a file.
const (
	formPatience = 30 * time.Second
	filePatience = 5 * time.Minute
)

// Site serves the pages of one public address. It keeps no state, so any replica answers.
type Site struct {
	cookies Cookies
	origins *http.CrossOriginProtection
	log     *slog.Logger
}

// New returns the site that browsers reach at publicURL.
func New(publicURL *url.URL, log *slog.Logger) *Site {
	origins := http.NewCrossOriginProtection()
	// A proxy may rewrite Host, with which an older browser's Origin is compared.
	// An address with no scheme or host is refused, and then Host alone decides.
	_ = origins.AddTrustedOrigin(publicURL.Scheme + "://" + publicURL.Host)
	return &Site{cookies: CookiesOf(publicURL), origins: origins, log: log}
}

// Protect sets the headers of a page. It lets a request that may change
// something pass only if it is a form of this site, with this browser's token.
// The form is then parsed.
func (s *Site) Protect(next http.Handler) http.Handler { return s.ProtectUpload(0, next) }

// ProtectUpload is [Site.Protect] for a form with a file of up to fileLimit bytes, which stays in memory.
func (s *Site) ProtectUpload(fileLimit int64, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		setHeaders(w.Header(), nil)
		if r.Method == http.MethodGet || r.Method == http.MethodHead {
			next.ServeHTTP(w, r)
			return
		}
		if s.origins.Check(r) != nil {
			s.Error(w, r, http.StatusForbidden, "This form came from another site", "Nothing was changed. Open the page here, and try again.")
			return
		}
		err := parseForm(w, r, fileLimit)
		_, tooLarge := errors.AsType[*http.MaxBytesError](err)
		switch {
		case tooLarge && fileLimit > 0:
			s.Error(w, r, http.StatusRequestEntityTooLarge, "The file is too large",
				fmt.Sprintf("A file may have %s. Go back, and choose a smaller one.", humanize.IBytes(uint64(fileLimit))))
		case err != nil:
			s.Error(w, r, http.StatusBadRequest, "The form could not be read", "Nothing was changed. Go back, load the page again, and try again.")
		case !s.hasToken(r):
			s.Error(w, r, http.StatusForbidden, "This form is out of date", "Nothing was changed. Go back, load the page again, and try again. The browser must allow cookies for this site.")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func parseForm(w http.ResponseWriter, r *http.Request, fileLimit int64) error {
	limit, patience := formLimit+fileLimit, formPatience
	if fileLimit > 0 {
		patience = filePatience
	}
	// Every connection of net/http has deadlines. One that stayed would later cancel the request.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(patience))
	defer func() { _ = control.SetReadDeadline(time.Time{}) }()
	if r.ContentLength > limit {
		// A browser that is cut off while it sends may show its own error in place of the page.
		const drained = 8
		_, _ = io.CopyN(io.Discard, r.Body, drained*fileLimit)
		return &http.MaxBytesError{Limit: limit}
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType == "multipart/form-data" {
		return r.ParseMultipartForm(limit)
	}
	return r.ParseForm()
}

func (s *Site) hasToken(r *http.Request) bool {
	token := s.cookies.Get(r, tokenCookie)
	return token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(r.PostFormValue(TokenField))) == 1
}
