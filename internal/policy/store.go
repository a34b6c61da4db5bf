package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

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

func folder(dataDir string) string    { return filepath.Join(dataDir, "policies") }
func indexPath(dataDir string) string { return filepath.Join(folder(dataDir), "index.json") }

func regoPath(dataDir, checksum string) string {
	return filepath.Join(folder(dataDir), filepath.Base(strings.TrimPrefix(checksum, "sha256:"))+".rego")
}

// checksumOf is computed as the policyChecksum in DTwo's manifest is.
func checksumOf(rego string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(rego)))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// InForce lists the policies of a data folder, in the order in which they run.
func InForce(dataDir string) ([]Entry, error) {
	entries, err := readIndex(dataDir)
	if err != nil {
		return nil, fmt.Errorf("the list of policies cannot be read: %w; restore %s, or move that folder aside and add the policies again", err, folder(dataDir))
	}
	return entries, nil
}

func readIndex(dataDir string) ([]Entry, error) {
	data, err := os.ReadFile(indexPath(dataDir))
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		if len(storedRego(dataDir)) > 0 {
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

func storedRego(dataDir string) (paths []string) {
	files, _ := os.ReadDir(folder(dataDir)) // no folder, no files
	for _, file := range files {
		// Only nsx's own copies: a file that someone put there is neither run nor deleted.
		if sum, isRego := strings.CutSuffix(file.Name(), ".rego"); isRego && len(sum) == hex.EncodedLen(sha256.Size) {
			paths = append(paths, filepath.Join(folder(dataDir), file.Name()))
		}
	}
	return paths
}

// Source returns the Rego of a policy in force.
func (e Entry) Source(dataDir string) (Source, error) {
	if e.Bundled != "" {
		bundle, err := FindBundle(e.Bundled)
		return bundle.Source(), err
	}
	path := regoPath(dataDir, e.Checksum)
	data, err := os.ReadFile(path)
	if err == nil && checksumOf(string(data)) != e.Checksum {
		err = fmt.Errorf("%s has changed since it was added", path)
	}
	if err != nil {
		return Source{}, fmt.Errorf("%w; add the policy again with `nsx policy add`", err)
	}
	return Source{Name: e.Name, File: e.File, Rego: string(data), Direction: e.Direction}, nil
}

// Update replaces the policies in force by what change makes of them, and
// stores the Rego of new ones. It holds a lock, so that two changes at once both last.
func Update(dataDir string, sources []Source, change func([]Entry) ([]Entry, error)) (err error) {
	if err := os.MkdirAll(folder(dataDir), store.DirMode); err != nil {
		return err
	}
	lock := flock.New(indexPath(dataDir) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	before, err := InForce(dataDir)
	if err != nil {
		return err
	}
	after, err := change(slices.Clone(before))
	if err != nil {
		return err
	}
	// Whenever this stops, there is an index, and every file that it names.
	if before == nil {
		if err := writeIndex(dataDir, nil); err != nil {
			return err
		}
	}
	for _, source := range sources {
		if err := store.WriteFile(regoPath(dataDir, source.Checksum()), []byte(source.Rego)); err != nil {
			return err
		}
	}
	if err := writeIndex(dataDir, after); err != nil {
		return err
	}
	for _, path := range storedRego(dataDir) {
		if !slices.ContainsFunc(after, func(e Entry) bool { return regoPath(dataDir, e.Checksum) == path }) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func writeIndex(dataDir string, entries []Entry) error {
	data, err := json.Marshal(index{indexVersion, entries}, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return store.WriteFile(indexPath(dataDir), append(data, '\n'))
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
