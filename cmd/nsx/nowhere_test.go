package main

import (
	"github.com/rogpeppe/go-internal/testscript"

	"nsx/internal/testkit"
)

// nowhere DIR TEXT checks that no file in a folder holds the text.
func nowhere(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: nowhere DIR TEXT")
	}
	files, err := testkit.FilesHolding(ts.MkAbs(args[0]), args[1])
	ts.Check(err)
	if len(files) > 0 {
		ts.Fatalf("%q is in %q", args[1], files)
	}
}
