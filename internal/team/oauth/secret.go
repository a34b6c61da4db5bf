package oauth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
)

// newSecret begins with a prefix that tells its kind, to nsx and to scanners for leaked secrets.
func newSecret(prefix string) string { return prefix + rand.Text() + rand.Text() }

// hash is all that is stored of a secret. A secret is random, so it needs no salt.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
