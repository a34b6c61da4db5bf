package hook

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/advice"
	"nsx/internal/guard"
)

// Input is what the host sends. Its fields come and go between versions, so
// none is required.
type Input struct {
	Event          string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	AgentType      string `json:"agent_type"`
	Server         struct {
		Name string `json:"name"`
	} `json:"mcp_server"`

	ToolName     string         `json:"tool_name"`
	ToolUseID    string         `json:"tool_use_id"`
	ToolInput    jsontext.Value `json:"tool_input"`
	ToolResponse jsontext.Value `json:"-"`
	Error        string         `json:"error"`
	IsInterrupt  bool           `json:"is_interrupt"`
	DurationMS   float64        `json:"duration_ms"`

	// err is set if the input could not be read whole.
	err error
}

var errTooLarge = errors.New("it is larger than the 256 MB that nsx reads; ask for less")

func readInput(stdin io.Reader) Input {
	// Most input fits the buffer, and is then never copied.
	reader := bufio.NewReaderSize(io.LimitReader(stdin, guard.MaxPayloadBytes+1), 1<<20)
	data, err := reader.Peek(reader.Size())
	if err == nil {
		data, err = readLarge(reader)
	} else if errors.Is(err, io.EOF) {
		err = nil
	}
	// PowerShell puts a byte-order mark before what it pipes.
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if len(data) > guard.MaxPayloadBytes {
		err = errTooLarge
	}
	var in struct {
		Input
		Response place `json:"tool_response"`
	}
	if err == nil {
		if err = json.Unmarshal(data, &in, guard.Lenient()); err == nil {
			in.ToolResponse = data[in.Response.start:in.Response.end]
			return in.Input
		}
	}
	// What can be picked from broken input may still tell a read from a write.
	return Input{
		SessionID: gjson.GetBytes(data, "session_id").Str,
		ToolName:  gjson.GetBytes(data, "tool_name").Str,
		ToolUseID: gjson.GetBytes(data, "tool_use_id").Str,
		err:       fmt.Errorf("the host's input could not be read: %w", err),
	}
}

// readLarge is [io.ReadAll] without its copying, for all but the largest input. Room that is never filled costs nothing.
func readLarge(from io.Reader) ([]byte, error) {
	const room = 16 << 20
	data := bytes.NewBuffer(make([]byte, 0, room))
	if _, err := data.ReadFrom(io.LimitReader(from, room-bytes.MinRead)); err != nil || data.Len() < room-bytes.MinRead {
		return data.Bytes(), err
	}
	return io.ReadAll(io.MultiReader(data, from))
}

// place is where a value stands in the input, which spares a large one a copy.
type place struct{ start, end int }

func (p *place) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	p.end = int(decoder.InputOffset())
	p.start = p.end - len(value)
	return err
}

func (in Input) duration() time.Duration {
	return time.Duration(in.DurationMS * float64(time.Millisecond))
}

// call returns the call that the input is about, and whether it is an MCP tool's.
func (in Input) call(g *guard.Guard, wording advice.Wording) (guard.Call, bool) {
	connector, tool, ok := g.SplitToolName(in.ToolName, in.Server.Name)
	return g.Begin(guard.Call{
		ID:        in.ToolUseID,
		Session:   in.SessionID,
		Agent:     in.AgentType,
		Connector: connector,
		Tool:      tool,
		Input:     in.ToolInput,
		Wording:   wording,
	}), ok
}
