package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"nsx/internal/audit"
	"nsx/internal/store"
)

// edit FILE REGEXP TEXT replaces the first match in a file.
func editFile(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 3 {
		ts.Fatalf("usage: edit FILE REGEXP TEXT")
	}
	edited, found := replaceFirst([]byte(ts.ReadFile(args[0])), args[1], args[2])
	if !found {
		ts.Fatalf("no match for %#q", args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), edited, store.FileMode))
}

func replaceFirst(data []byte, pattern, text string) ([]byte, bool) {
	at := regexp.MustCompile(pattern).FindIndex(data)
	if at == nil {
		return data, false
	}
	return slices.Concat(data[:at[0]], []byte(text), data[at[1]:]), true
}

// editzip [-reseal] FROM TO GLOB REGEXP TEXT copies a bundle, and replaces the first match in each file
// that GLOB names. In "a.xlsx!b.xml", b.xml is a part of a.xlsx. With -reseal the seal gets the new hashes.
func editZip(ts *testscript.TestScript, neg bool, args []string) {
	reseals := len(args) > 0 && args[0] == "-reseal"
	if reseals {
		args = args[1:]
	}
	if neg || len(args) != 5 {
		ts.Fatalf("usage: editzip [-reseal] FROM TO GLOB REGEXP TEXT")
	}
	from, to, glob, pattern, text := args[0], args[1], args[2], args[3], args[4]
	files := unzip(ts, []byte(ts.ReadFile(from)))
	if !editMembers(ts, files, glob, pattern, text) {
		ts.Fatalf("no match for %#q in %s", pattern, glob)
	}
	if reseals {
		reseal(ts, files)
	}
	ts.Check(os.WriteFile(ts.MkAbs(to), zipOf(ts, files), store.FileMode))
}

func editMembers(ts *testscript.TestScript, files map[string][]byte, glob, pattern, text string) (edited bool) {
	if outer, inner, isNested := strings.Cut(glob, "!"); isNested {
		parts := unzip(ts, files[outer])
		edited = editMembers(ts, parts, inner, pattern, text)
		files[outer] = zipOf(ts, parts)
		return edited
	}
	if pattern == "" { // a new file
		files[glob] = []byte(text)
		return true
	}
	for name, data := range files {
		if isNamed, _ := path.Match(glob, name); isNamed {
			changed, found := replaceFirst(data, pattern, text)
			files[name], edited = changed, edited || found
		}
	}
	return edited
}

func reseal(ts *testscript.TestScript, files map[string][]byte) {
	var seal audit.Link
	ts.Check(json.Unmarshal(files["seal.json"], &seal))
	for _, was := range seal.Entry().Files {
		seal.Event = strings.Replace(seal.Event, was.SHA256, audit.FileOf(was.Name, files[was.Name]).SHA256, 1)
	}
	seal.Hash = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s\n%d\n%s", seal.Previous, seal.Seq, seal.Event)))
	text, err := json.MarshalIndent(seal, "", "  ")
	ts.Check(err)
	files["seal.json"] = append(text, '\n')
}

func unzip(ts *testscript.TestScript, data []byte) map[string][]byte {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	ts.Check(err)
	files := map[string][]byte{}
	for _, file := range archive.File {
		from, err := file.Open()
		ts.Check(err)
		files[file.Name], err = io.ReadAll(from)
		ts.Check(err)
	}
	return files
}

func zipOf(ts *testscript.TestScript, files map[string][]byte) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		out, err := archive.Create(name)
		ts.Check(err)
		_, err = out.Write(files[name])
		ts.Check(err)
	}
	ts.Check(archive.Close())
	return packed.Bytes()
}
