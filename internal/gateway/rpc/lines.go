package rpc

import (
	"bufio"
	"errors"
	"io"
)

// ErrTooLong means that a line is longer than its reader's limit.
var ErrTooLong = errors.New("the message is too long")

// ReadLine returns the next line in memory of its own, line break included.
// Of a line over limit bytes it keeps the start, skips the rest and returns [ErrTooLong].
func ReadLine(reader *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	for length := 0; ; {
		part, err := reader.ReadSlice('\n')
		length += len(part)
		if length <= limit {
			line = append(line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case length > limit:
			return line, ErrTooLong
		case errors.Is(err, io.EOF) && length > 0:
			return line, nil
		default:
			return line, err
		}
	}
}
