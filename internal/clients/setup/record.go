package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"nsx/internal/store"
)

// record is what a file cannot tell of how it was before nsx changed it.
type record struct {
	Client string `json:"client"`
	File   string `json:"file"`
	Skills string `json:"skills,omitzero"`

	MadeFile    bool `json:"made_file,omitzero"`
	MadeSection bool `json:"made_section,omitzero"`
	// Replaced has the text of each entry that the user let nsx replace.
	Replaced map[string]string `json:"replaced,omitempty"`
	// Spacing restores what taking the entry out cannot, such as the space inside "{ }".
	Spacing patch `json:"spacing"`
}

// patch turns one text, known by its digest, into another that has the same ends.
type patch struct {
	From   string `json:"from"`
	Head   int    `json:"head"`
	Middle string `json:"middle"`
	Tail   int    `json:"tail"`
}

func patchBetween(from, to string) patch {
	p, a, b := patch{From: store.Digest(from)}, []rune(from), []rune(to)
	for p.Head < min(len(a), len(b)) && a[p.Head] == b[p.Head] {
		p.Head++
	}
	for p.Head+p.Tail < min(len(a), len(b)) && a[len(a)-1-p.Tail] == b[len(b)-1-p.Tail] {
		p.Tail++
	}
	p.Middle = string(b[p.Head : len(b)-p.Tail])
	return p
}

// apply leaves any other text as it is.
func (p patch) apply(text string) string {
	if store.Digest(text) != p.From {
		return text
	}
	letters := []rune(text)
	return string(letters[:p.Head]) + p.Middle + string(letters[len(letters)-p.Tail:])
}

// Records is the folder that holds a record of each file that nsx has changed.
type Records string

// RecordsIn returns the records of a data folder.
func RecordsIn(data *store.Store) Records { return Records(data.Path("clients")) }

func (r Records) path(file string) string {
	return filepath.Join(string(r), store.Digest(file)[:16]+".json")
}

func readRecord(path string) (found record, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return found, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &found)
	}
	if err != nil {
		return found, fmt.Errorf("cannot read %s: %w; move it aside", path, err)
	}
	return found, nil
}

func (r Records) save(kept record) error {
	data, err := json.Marshal(kept, json.Deterministic(true))
	if err != nil {
		return err
	}
	return store.WriteFile(r.path(kept.File), data)
}

// of returns a client's records that can be read.
func (r Records) of(client string) []record {
	var found []record
	entries, _ := os.ReadDir(string(r)) // it is made by the first installation
	for _, entry := range entries {
		if kept, err := readRecord(filepath.Join(string(r), entry.Name())); err == nil && kept.Client == client {
			found = append(found, kept)
		}
	}
	return found
}
