//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"nsx/internal/demo/standin"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
	"nsx/internal/testkit/teamkit"
)

var errSignedOut = errors.New("signed out")

// teamClient is one MCP client of one person, with their browser. Unlike the SDK's, it tries nothing again by itself.
type teamClient struct {
	fleet       *fleet
	person      int
	isStateless bool

	oauth   teamkit.Client
	browser teamkit.Browser
	tokens  teamkit.Tokens
	session string
}

// connect goes the whole way, from registration to a session if its revision has them.
func (c *teamClient) connect() (err error) {
	if c.oauth.ID == "" {
		if c.oauth, err = c.fleet.Register("Load"); err != nil {
			return err
		}
		c.browser = c.fleet.Browser()
	}
	tokens, err := c.oauth.Connect(c.browser, standin.ExtraPerson(c.person), standin.Accountant)
	if err != nil {
		return err
	}
	c.tokens, c.session = tokens, ""
	return c.initialize()
}

func (c *teamClient) initialize() error {
	if c.isStateless || c.session != "" {
		return nil
	}
	params := fmt.Sprintf(`{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"load","version":"1"}}`, rpc.LastWithSessions)
	greeting, err := c.post("", `{"jsonrpc":"2.0","id":0,"method":"initialize","params":`+params+`}`)
	if err == nil && !greeting.message.Get("result").Exists() {
		err = fmt.Errorf("initialize gave %d: %s", greeting.status, greeting.body)
	}
	if err != nil {
		return err
	}
	if _, err = c.post(greeting.session, `{"jsonrpc":"2.0","method":"notifications/initialized"}`); err == nil {
		c.session = greeting.session
	}
	return err
}

// mcpAnswer is what came of one request.
type mcpAnswer struct {
	status                 int
	body, session, replica string
	message                gjson.Result
	// text has all the blocks of a tool's result.
	text    string
	isError bool
}

// post sends a message in a session, if one is named.
func (c *teamClient) post(session, message string, headers ...string) (mcpAnswer, error) {
	request, err := http.NewRequest(http.MethodPost, c.fleet.URL+"/mcp", strings.NewReader(message))
	if err != nil {
		return mcpAnswer{}, err
	}
	headers = append(headers, "Authorization", "Bearer "+c.tokens.Access, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	if session != "" {
		headers = append(headers, upstream.SessionHeader, session, upstream.VersionHeader, rpc.LastWithSessions)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.fleet.client.Do(request)
	if err != nil {
		return mcpAnswer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	got := mcpAnswer{status: response.StatusCode, body: string(body), session: response.Header.Get(upstream.SessionHeader), replica: response.Header.Get(replicaHeader)}
	got.message = gjson.Parse(got.body)
	for line := range strings.Lines(got.body) {
		if event, ok := strings.CutPrefix(line, "data: "); ok {
			got.message = gjson.Parse(event)
		}
	}
	if got.status == http.StatusUnauthorized {
		err = fmt.Errorf("%w: %s", errSignedOut, body)
	}
	return got, err
}

// call fails unless a tool's result came, which may be an error.
func (c *teamClient) call(id int64, tool, arguments string) (mcpAnswer, error) {
	var meta string
	var headers []string
	if c.isStateless {
		meta = fmt.Sprintf(`,"_meta":{%q:%q,"io.modelcontextprotocol/clientCapabilities":{}}`, rpc.MetaVersion, rpc.Stateless)
		headers = []string{upstream.VersionHeader, rpc.Stateless, "Mcp-Method", rpc.CallTool, "Mcp-Name", tool}
	}
	got, err := c.post(c.session, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s%s}}`, id, tool, arguments, meta), headers...)
	result := got.message.Get("result")
	if err == nil && (!result.Exists() || got.message.Get("id").Int() != id) {
		err = fmt.Errorf("%s gave %d: %s", tool, got.status, got.body)
	}
	for _, block := range result.Get("content.#.text").Array() {
		got.text += block.Str + "\n"
	}
	got.isError = result.Get("isError").Bool()
	return got, err
}

// markedQuery returns the arguments of a small query whose rows, and title, have a mark.
func markedQuery(mark string) string {
	return fmt.Sprintf(`{"sqlQuery":"SELECT id, name, '%s' AS mark FROM subsidiary ORDER BY id","description":%[1]q}`, mark)
}
