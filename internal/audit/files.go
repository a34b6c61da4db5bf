package audit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
)

// Saved is a result with the SHA-256 of its files: its payload, its table, and all the pages that it joined.
type Saved struct {
	ID        string `json:"id"`
	Payload   string `json:"payload"`
	Table     string `json:"table,omitzero"`
	Pages     string `json:"pages,omitzero"`
	AsWritten string `json:"as_written,omitzero"`
}

// File is a file that nsx wrote for people.
type File struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// FileOf returns the record of a file's content.
func FileOf(name string, content []byte) File {
	hash := sha256.Sum256(content)
	return File{Name: name, SHA256: hex.EncodeToString(hash[:])}
}

// SavedAs returns what the log says of the results that are wanted. An id may
// be used again long after it has expired, so the latest record counts.
func (r Reader) SavedAs(ctx context.Context, wanted map[string]bool) (map[string]Saved, error) {
	found := map[string]Saved{}
	if len(wanted) == 0 {
		return found, nil
	}
	err := r.scan(ctx, savingResults, func(stored row) bool {
		for _, saved := range stored.entry().Saved {
			if wanted[saved.ID] {
				found[saved.ID] = saved
			}
		}
		return true
	})
	return found, err
}
