package people

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"nsx/internal/signin"
	"nsx/internal/table"
)

// subject reads the role and the entity from an access token. Its signature needs
// no check, since the token came straight from NetSuite's token endpoint.
func subject(access string) (role, entity string, err error) {
	if parts := strings.Split(access, "."); len(parts) == 3 {
		claims, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "=")) // what does not decode has no sub
		role, entity, _ = strings.Cut(gjson.GetBytes(claims, "sub").Str, ";")
	}
	if !isID(role) || !isID(entity) {
		return "", "", errors.New("its token names no role and person")
	}
	return role, entity, nil
}

// isID reports whether text can be an internal id or an account id. Some internal ids are negative.
func isID(text string) bool {
	const longest = 64
	return text != "" && len(text) <= longest && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// errNoTools marks the failure of a token that the connector lists no tools for.
var errNoTools = errors.New("the connector listed no tools")

// identify says whose tokens these are, once the connector has listed tools for them.
func (p *People) identify(ctx context.Context, tokens signin.Tokens) (who Person, err error) {
	if who.Role, who.Entity, err = subject(tokens.Access); err != nil {
		return Person{}, err
	}
	var info gjson.Result
	_, err = signin.Probe(ctx, p.options.ConnectorURL, tokens, func(ctx context.Context, session *mcp.ClientSession, tools []string) {
		who.ReadOnly = p.options.OnlyRead != nil && p.options.OnlyRead(ctx, tools)
		if slices.Contains(tools, sessionInfoTool) {
			info = p.sessionInfo(ctx, session)
		}
	})
	if err != nil {
		return Person{}, fmt.Errorf("%w for role %s of entity %s: %w", errNoTools, who.Role, who.Entity, err)
	}
	if who.Account, err = p.account(info); err != nil {
		return Person{}, err
	}
	who.ID = personID(who.Account, who.Entity)
	// Oracle documents neither name, so each is looked for where it is likely to be.
	who.Name = firstName(info, "user.name", "user.entityId", "userName", "user.email")
	who.RoleName = firstName(info, "role.name", "role.roleName", "user.role.name", "user.roleName", "roleName")
	return who, nil
}

// account returns the id in NetSuite's host name. Behind any other name, only the connector can tell.
func (p *People) account(info gjson.Result) (string, error) {
	if id := p.netSuite.Account(); id != "" {
		return id, nil
	}
	if id := signin.SpellAccount(info.Get("account.accountId").String()); isID(id) {
		p.foundAccount.Store(&id)
	}
	if id := p.foundAccount.Load(); id != nil {
		return *id, nil
	}
	return "", errors.New("neither the connector's address nor " + sessionInfoTool + " names the account")
}

const sessionInfoTool = "ns_getSessionInfo"

// sessionInfo returns the tool's payload, or nothing. It asks again, since a busy account refuses calls.
func (p *People) sessionInfo(ctx context.Context, session *mcp.ClientSession) gjson.Result {
	const tries, pause, longestWait = 3, 250 * time.Millisecond, 10 * time.Second
	if p.options.TakeSlot != nil {
		waiting, cancel := context.WithTimeout(ctx, longestWait)
		defer cancel()
		release, err := p.options.TakeSlot(waiting)
		if err != nil {
			return gjson.Result{}
		}
		defer release()
	}
	for try := range tries {
		time.Sleep(time.Duration(try) * pause)
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: sessionInfoTool, Arguments: struct{}{}})
		if err != nil || result.IsError || len(result.Content) == 0 {
			continue
		}
		if text, ok := result.Content[0].(*mcp.TextContent); ok {
			return gjson.Parse(text.Text)
		}
	}
	return gjson.Result{}
}

func firstName(info gjson.Result, paths ...string) (name string) {
	const width = 80
	for _, path := range paths {
		name = cmp.Or(name, strings.TrimSpace(info.Get(path).Str))
	}
	return table.Line(name, width)
}
