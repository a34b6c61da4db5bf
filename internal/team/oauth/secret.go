package oauth

import "crypto/rand"

// newSecret begins with a prefix that tells its kind, to nsx and to scanners for leaked secrets.
func newSecret(prefix string) string { return prefix + rand.Text() + rand.Text() }
