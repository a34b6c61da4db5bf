package store

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is stored in place of text of any length, and of a random secret, so that a backup opens nothing.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
