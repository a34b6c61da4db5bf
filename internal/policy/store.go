package policy

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/store"
)

const (
	indexVersion = 1
	// maxPolicies is the contract's limit on a chain of transforms.
	maxPolicies = 50
)

// index is policies/index.json. It holds no Rego, so that a call which no
// policy covers reads one small file and nothing else.
type index struct {
	Version  int     `json:"version"`
	Policies []Entry `json:"policies"`
}

const (
	folder    = "policies"
	indexBlob = folder + "/index.json"
)

func regoBlob(checksum string) string {
	return folder + "/" + path.Base(strings.TrimPrefix(checksum, "sha256:")) + ".rego"
}

// checksumOf is computed as the policyChecksum in DTwo's manifest is.
func checksumOf(rego string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(rego)))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// InForce lists the policies of a store, in the order in which they run.
func InForce(ctx context.Context, s *store.Store) ([]Entry, error) {
	entries, err := readIndex(ctx, s)
	switch {
	case err == nil || store.IsDown(err):
		return entries, err
	case s.Shared():
		return nil, fmt.Errorf("the list of policies, %s, cannot be read: %w", s.Locate(indexBlob), err)
	}
	return nil, fmt.Errorf("the list of policies cannot be read: %w; restore %s, or move that folder aside and add the policies again", err, s.Locate(folder))
}

func readIndex(ctx context.Context, s *store.Store) ([]Entry, error) {
	data, err := s.ReadBlob(ctx, indexBlob)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		// A file can be deleted by mistake. Looking for that in a database would cost every call a query.
		if !s.Shared() && len(storedRego(ctx, s)) > 0 {
			return nil, errors.New("index.json is missing")
		}
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var stored index
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	if stored.Version > indexVersion {
		return nil, store.ErrNewer
	}
	incomplete := func(e Entry) bool {
		return e.Direction != Ingress && e.Direction != Egress || e.Bundled == "" && e.Checksum == ""
	}
	if stored.Version < 1 || stored.Policies == nil || slices.ContainsFunc(stored.Policies, incomplete) {
		return nil, errors.New("index.json is incomplete")
	}
	return stored.Policies, nil
}

func storedRego(ctx context.Context, s *store.Store) (names []string) {
	blobs, _ := s.ListBlobs(ctx, folder+"/") // what cannot be listed is left alone
	for _, blob := range blobs {
		// Only nsx's own copies: a file that someone put there is neither run nor deleted.
		if sum, isRego := strings.CutSuffix(path.Base(blob.Name), ".rego"); isRego && len(sum) == hex.EncodedLen(sha256.Size) && path.Dir(blob.Name) == folder {
			names = append(names, blob.Name)
		}
	}
	return names
}

// Source returns the Rego of a policy in force.
func (e Entry) Source(ctx context.Context, s *store.Store) (Source, error) {
	if e.Bundled != "" {
		bundle, err := FindBundle(e.Bundled)
		return bundle.Source(), err
	}
	name := regoBlob(e.Checksum)
	data, err := s.ReadBlob(ctx, name)
	if err == nil && checksumOf(string(data)) != e.Checksum {
		err = fmt.Errorf("%s has changed since it was added", s.Locate(name))
	}
	if store.IsDown(err) {
		return Source{}, err
	}
	if err != nil {
		return Source{}, fmt.Errorf("%w; add the policy again with `nsx policy add`", err)
	}
	return Source{Name: e.Name, File: e.File, Rego: string(data), Direction: e.Direction}, nil
}

// Update replaces the policies in force by what change makes of them, and
// stores the Rego of new ones. It holds a lock, so that two changes at once both last.
func Update(ctx context.Context, s *store.Store, sources []Source, change func([]Entry) ([]Entry, error)) error {
	return s.Lock(ctx, indexBlob, func() error {
		before, err := InForce(ctx, s)
		if err != nil {
			return err
		}
		after, err := change(slices.Clone(before))
		if err != nil {
			return err
		}
		// Whenever this stops, there is an index, and every file that it names.
		if before == nil {
			if err := writeIndex(ctx, s, nil); err != nil {
				return err
			}
		}
		for _, source := range sources {
			if err := s.WriteBlob(ctx, regoBlob(source.Checksum()), []byte(source.Rego)); err != nil {
				return err
			}
		}
		if err := writeIndex(ctx, s, after); err != nil {
			return err
		}
		for _, name := range storedRego(ctx, s) {
			if !slices.ContainsFunc(after, func(e Entry) bool { return regoBlob(e.Checksum) == name }) {
				err = errors.Join(err, s.RemoveBlob(ctx, name))
			}
		}
		return err
	})
}

func writeIndex(ctx context.Context, s *store.Store, entries []Entry) error {
	data, err := json.Marshal(index{indexVersion, entries}, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return s.WriteBlob(ctx, indexBlob, append(data, '\n'))
}

// Put returns the entries with one added, or in the place of its namesake.
func Put(entries []Entry, entry Entry) ([]Entry, error) {
	if at := Index(entries, entry.Name); at >= 0 {
		entries[at] = entry
		return entries, nil
	}
	sameWay := 0
	for _, other := range entries {
		if other.Direction == entry.Direction {
			sameWay++
		}
	}
	if sameWay >= maxPolicies {
		return nil, fmt.Errorf("%d %s policies are the most that nsx runs; remove one first", maxPolicies, entry.Direction)
	}
	return append(entries, entry), nil
}
