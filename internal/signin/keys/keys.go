// Package keys encrypts secrets for a database, under keys that can be rotated.
package keys

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strings"
)

// The variables that hold the keys, or name a file of them.
const (
	Variable     = "NSX_KEYS"
	FileVariable = "NSX_KEY_FILE"
)

const (
	prefix  = "nsxkey1-"
	keySize = 32
	idSize  = 4
)

// ErrNone means that no key was given.
var ErrNone = errors.New("there is no key to encrypt NetSuite's tokens with; make one with `nsx keys new`, " +
	"and put it in " + Variable + ", or in a file that " + FileVariable + " or --key-file names")

// Ring is a list of keys. The first encrypts, and all decrypt.
type Ring struct{ keys []key }

type key struct {
	// id is stored beside what the key encrypted. It gives nothing of the key away.
	id     string
	secret []byte
	aead   cipher.AEAD
}

// New returns the text of a new key.
func New() string {
	secret := make([]byte, keySize)
	rand.Read(secret)
	return prefix + base64.RawURLEncoding.EncodeToString(secret)
}

// Load reads the keys from a file or, if path is empty, as the environment says.
func Load(path string) (Ring, error) {
	if path == "" {
		text := os.Getenv(Variable)
		path = os.Getenv(FileVariable)
		switch {
		case text != "" && path != "":
			return Ring{}, fmt.Errorf("both %s and %s are set; unset one", Variable, FileVariable)
		case text == "" && path == "":
			return Ring{}, ErrNone
		case text != "":
			return parseFrom(Variable, text)
		}
	}
	if strings.Contains(path, prefix) {
		return Ring{}, fmt.Errorf("a key was given in place of a file's name; put it in a file, or in %s", Variable)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return Ring{}, fmt.Errorf("cannot read the keys: %w; `nsx keys new` makes one", err)
	}
	return parseFrom(path, string(text))
}

func parseFrom(source, text string) (Ring, error) {
	ring, err := Parse(text)
	if err != nil {
		return Ring{}, fmt.Errorf("%s: %w", source, err)
	}
	return ring, nil
}

// Parse reads keys between commas, spaces or lines. A # begins a comment.
func Parse(text string) (Ring, error) {
	var ring Ring
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(strings.ReplaceAll(line, ",", " ")) {
			encoded, isKey := strings.CutPrefix(word, prefix)
			secret, err := base64.RawURLEncoding.DecodeString(encoded)
			if !isKey || err != nil || len(secret) != keySize {
				return Ring{}, fmt.Errorf("key %d is not one that `nsx keys new` made; copy it again, whole, with its %q", len(ring.keys)+1, prefix)
			}
			next, err := newKey(secret)
			if err != nil {
				return Ring{}, err
			}
			ring.keys = append(ring.keys, next)
		}
	}
	if ring.IsEmpty() {
		return Ring{}, ErrNone
	}
	return ring, nil
}

func newKey(secret []byte) (key, error) {
	id := derive(secret, "key id")
	encrypting := derive(secret, "stored secrets")
	block, err := aes.NewCipher(encrypting[:])
	if err != nil {
		return key{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return key{id: hex.EncodeToString(id[:idSize]), secret: secret, aead: aead}, err
}

func derive(secret []byte, purpose string) [keySize]byte {
	derived, _ := hkdf.Expand(sha256.New, secret, "nsx "+purpose, keySize) // fails only for a longer key
	return [keySize]byte(derived)
}

// IsEmpty reports whether the ring is the zero value.
func (r Ring) IsEmpty() bool { return len(r.keys) == 0 }

// String names the keys by their ids, so that printing a ring shows no key.
func (r Ring) String() string {
	ids := make([]string, len(r.keys))
	for i, k := range r.keys {
		ids[i] = k.id
	}
	return strings.Join(ids, ", ")
}

// ID returns the id of the key that encrypts.
func (r Ring) ID() string { return r.keys[0].id }

// Derive returns one key for another purpose from each of the ring's, in their order.
func (r Ring) Derive(purpose string) [][keySize]byte {
	derived := make([][keySize]byte, len(r.keys))
	for i, k := range r.keys {
		derived[i] = derive(k.secret, "for "+purpose)
	}
	return derived
}

// Seal encrypts a secret as text. It opens only for the same place, such as a table and a row.
func (r Ring) Seal(secret []byte, place string) string {
	first := r.keys[0]
	return first.id + "." + base64.RawURLEncoding.EncodeToString(first.aead.Seal(nil, nil, secret, []byte(place)))
}

// ErrDamaged means that the right key does not open a secret.
var ErrDamaged = errors.New("the stored tokens are damaged")

// MissingError means that a secret was encrypted under a key that is not in the ring.
type MissingError struct{ Needed, Given string }

func (e *MissingError) Error() string {
	return fmt.Sprintf("NetSuite's tokens are encrypted under the key %s, which is not among those given (%s); nothing is lost. "+
		"Add that key after the first. If it is lost, end those sign-ins with `nsx keys reencrypt --drop-unreadable`", e.Needed, e.Given)
}

// Open decrypts what [Ring.Seal] made.
func (r Ring) Open(sealed, place string) ([]byte, error) {
	id, encoded, _ := strings.Cut(sealed, ".")
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || len(data) == 0 || len(id) != 2*idSize {
		return nil, ErrDamaged
	}
	for _, k := range r.keys {
		if k.id != id {
			continue
		}
		secret, err := k.aead.Open(nil, nil, data, []byte(place))
		if err != nil {
			return nil, ErrDamaged
		}
		return secret, nil
	}
	return nil, &MissingError{Needed: id, Given: r.String()}
}

// Count is what became of the secrets in a change of keys.
type Count struct {
	Reencrypted int `json:"reencrypted"`
	// Unchanged were under the first key already.
	Unchanged  int `json:"unchanged"`
	Unreadable int `json:"unreadable"`
}

// Reseal returns a secret under the first key, and counts it.
func (r Ring) Reseal(sealed, place string, count *Count) (string, error) {
	secret, err := r.Open(sealed, place)
	switch {
	case err != nil:
		count.Unreadable++
		return "", err
	case strings.HasPrefix(sealed, r.ID()+"."):
		count.Unchanged++
		return sealed, nil
	}
	count.Reencrypted++
	return r.Seal(secret, place), nil
}
