package hook

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/guard"
)

// result recovers what the server sent from the form that the host gives it.
func (in Input) result() guard.Result {
	result := guard.ParseResult(in.ToolResponse)
	if spill, ok := parseSpillNotice(result); ok {
		result = spill.read(in.TranscriptPath)
		result.Spilled = true
	}
	result = withoutTruncationNotice(result)
	result.Duration = in.duration()
	if in.err != nil {
		result.Unreadable = in.err
	}
	return result
}

// spill is the host's notice that it wrote a large result to a file.
type spill struct {
	path string
	// holdsBlocks is set if the file is a JSON array of content blocks.
	holdsBlocks bool
}

func parseSpillNotice(result guard.Result) (spill, bool) {
	if len(result.Blocks) != 1 || !strings.HasPrefix(result.Blocks[0], "Error: result") {
		return spill{}, false
	}
	opening, rest, _ := strings.Cut(result.Blocks[0], "\n")
	_, path, ok := strings.Cut(opening, "exceeds maximum allowed tokens. Output has been saved to ")
	return spill{
		path:        strings.TrimSuffix(strings.TrimSpace(path), "."),
		holdsBlocks: strings.HasPrefix(rest, "Format: JSON array"),
	}, ok
}

func (s spill) read(transcript string) guard.Result {
	data, err := s.content(transcript)
	switch {
	case err != nil:
		return guard.Result{Unreadable: fmt.Errorf("the host's file of it was not read: %w", err)}
	case s.holdsBlocks:
		return guard.ParseResult(data)
	}
	return guard.Result{Blocks: []string{string(data)}}
}

func (s spill) content(transcript string) ([]byte, error) {
	file, err := s.open(transcript, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > guard.MaxPayloadBytes {
		return nil, errTooLarge
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// overwriteSpill puts a screened result in the host's file of the original, if it made one.
func (in Input) overwriteSpill(screened guard.Result) error {
	spill, ok := parseSpillNotice(guard.ParseResult(in.ToolResponse))
	if !ok {
		return nil
	}
	file, err := spill.open(in.TranscriptPath, os.O_WRONLY|os.O_TRUNC)
	if errors.Is(err, errOutsideSession) || errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if spill.holdsBlocks {
		err = json.MarshalWrite(file, contentBlocks(screened.Blocks, screened.Media), guard.Lenient())
	} else {
		_, err = file.WriteString(screened.Text())
	}
	return errors.Join(err, file.Close())
}

var errOutsideSession = errors.New("it is not a file in this session's tool-results folder")

// open opens the file only inside the session's own folder. A server can forge
// the notice, and must not get another file read into the conversation.
func (s spill) open(transcript string, flag int) (*os.File, error) {
	session, ok := strings.CutSuffix(transcript, ".jsonl")
	folder := filepath.Join(session, "tool-results")
	name, err := filepath.Rel(folder, s.path)
	if !ok || err != nil || !filepath.IsLocal(name) {
		return nil, errOutsideSession
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errOutsideSession
	}
	return root.OpenFile(name, flag, 0)
}

// withoutTruncationNotice turns the host's closing notice into a flag. With
// spill files switched off, it is the only sign that text is missing.
func withoutTruncationNotice(result guard.Result) guard.Result {
	const notice = "[OUTPUT TRUNCATED - exceeded "
	const longestNotice = 1000
	if len(result.Blocks) == 0 {
		return result
	}
	last := len(result.Blocks) - 1
	text := result.Blocks[last]
	tail := max(len(text)-longestNotice, 0)
	at := strings.LastIndex(text[tail:], notice)
	if at < 0 {
		return result
	}
	kept := text[:tail+at]
	// Inside a JSON payload a line break is escaped, so a cell cannot pose as the notice.
	if kept != "" && !strings.HasSuffix(kept, "\n") {
		return result
	}
	result.Truncated = true
	result.Blocks = result.Blocks[:last]
	kept = strings.TrimRight(kept, "\n")
	if kept != "" {
		result.Blocks = append(result.Blocks, kept)
	}
	return result
}
