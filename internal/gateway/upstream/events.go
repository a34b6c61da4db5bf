package upstream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"time"

	"nsx/internal/gateway/rpc"
)

// events reads server-sent events, and remembers how to resume their stream.
type events struct {
	lastID string
	retry  time.Duration
}

// read hands each event's data to handle, until that returns false or the stream ends.
func (e *events) read(body io.Reader, handle func(data []byte) bool) error {
	reader := bufio.NewReader(body)
	var data []byte
	id := e.lastID
	for {
		line, err := rpc.ReadLine(reader, maxMessageBytes-len(data))
		if errors.Is(err, rpc.ErrTooLong) {
			return errTooLarge
		}
		if err != nil {
			return err
		}
		line = bytes.TrimRight(line, "\r\n")
		if len(line) == 0 {
			// Only a whole event counts as received.
			e.lastID = id
			if !handle(data) {
				return nil
			}
			data = nil
			continue
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "data":
			if data == nil {
				data = value
			} else {
				data = append(append(data, '\n'), value...)
			}
		case "id":
			id = string(value)
		case "retry":
			if millis, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				e.retry = time.Duration(millis) * time.Millisecond
			}
		}
	}
}

// pause is how long to wait before resuming.
func (e *events) pause() time.Duration {
	if e.retry == 0 {
		return time.Second
	}
	return e.retry
}
