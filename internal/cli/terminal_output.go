package cli

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
)

// escaper stands before stdout and stderr, so that no text can steer a terminal,
// whichever message carries it. It does so for a pipe too, which often ends at one.
// Its escapes are JSON's, so JSON keeps its values.
type escaper struct {
	out io.Writer

	mu sync.Mutex
	// held is the end of the last write: part of a character, or a CR that an LF may follow.
	held []byte
}

// escapeOutput puts escapers before a command's streams. Call flush after the last write.
func escapeOutput(cmd *cobra.Command) (flush func()) {
	out, errs := &escaper{out: cmd.OutOrStdout()}, &escaper{out: cmd.ErrOrStderr()}
	cmd.SetOut(out)
	cmd.SetErr(errs)
	return func() {
		out.flush()
		errs.flush()
	}
}

// unescaped returns a stream without its escaper, for nsx's own colours and spinner.
func unescaped(stream io.Writer) io.Writer {
	if e, ok := stream.(*escaper); ok {
		e.flush()
		return e.out
	}
	return stream
}

// exact returns the stream for data and protocols, which get every byte as it is unless a terminal would.
func exact(stream io.Writer) io.Writer {
	if isTerminal(stream) {
		return stream
	}
	return unescaped(stream)
}

func (e *escaper) Write(text []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	all := text
	if len(e.held) > 0 {
		all = slices.Concat(e.held, text)
	}
	ready := len(all) - unfinished(all)
	e.held = bytes.Clone(all[ready:])
	if _, err := e.out.Write(escapeControls(all[:ready])); err != nil {
		return 0, err
	}
	return len(text), nil
}

func (e *escaper) flush() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.held) > 0 {
		_, _ = e.out.Write(escapeControls(e.held)) // at most three bytes of no meaning are lost
		e.held = nil
	}
}

// unfinished counts the last bytes whose meaning depends on those that follow.
func unfinished(text []byte) int {
	for count := 1; count < utf8.UTFMax && count <= len(text); count++ {
		if tail := text[len(text)-count:]; string(tail) == "\r" || !utf8.FullRune(tail) {
			return count
		}
	}
	return 0
}

// escapeControls keeps tabs and line breaks. It copies nothing where nothing changes.
func escapeControls(text []byte) []byte {
	var escaped []byte
	copied := 0
	for at := 0; at < len(text); {
		if b := text[at]; b >= ' ' && b <= '~' || b == '\n' || b == '\t' || bytes.HasPrefix(text[at:], []byte("\r\n")) {
			at++
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		// A byte that is not UTF-8 may be a control character to a terminal that reads Latin-1.
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			escaped = fmt.Appendf(append(escaped, text[copied:at]...), `\u%04x`, r)
			copied = at + size
		}
		at += size
	}
	if escaped == nil {
		return text
	}
	return append(escaped, text[copied:]...)
}
