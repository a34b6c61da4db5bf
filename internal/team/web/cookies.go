package web

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"time"
)

// Cookies reads and sets the cookies of one public address, which no script can read.
type Cookies struct{ secure bool }

// CookiesOf returns the cookies of the site at publicURL.
func CookiesOf(publicURL *url.URL) Cookies { return Cookies{secure: publicURL.Scheme == "https"} }

// fullName has the prefix that keeps other hosts of the domain from setting the cookie. It needs https.
func (c Cookies) fullName(name string) string {
	if c.secure {
		return "__Host-" + name
	}
	return name
}

// Get returns a cookie's value, or "".
func (c Cookies) Get(r *http.Request, name string) string {
	cookie, err := r.Cookie(c.fullName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// Set keeps a value for a time. Zero is until the browser closes, and less deletes it.
func (c Cookies) Set(w http.ResponseWriter, name, value string, lasts time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: c.fullName(name), Value: value, Path: "/", MaxAge: int(lasts.Seconds()), HttpOnly: true, Secure: c.secure,
		SameSite: http.SameSiteLaxMode, // with Strict, a browser would arrive from NetSuite or a chat without it
	})
}

// Mark returns the browser's random value of a name, which all its tabs share, and gives it one if it has none.
func (c Cookies) Mark(w http.ResponseWriter, r *http.Request, name string) string {
	mark := c.Get(r, name)
	if mark == "" {
		mark = rand.Text()
		c.Set(w, name, mark, 0)
	}
	return mark
}
