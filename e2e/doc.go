// Package e2e holds the tests that run the built binary with outside programs:
// above all the real, pinned Claude Code, driven by a scripted model.
package e2e
