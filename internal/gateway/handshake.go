package gateway

import (
	"context"
	"errors"
	"time"

	"nsx/internal/clients"
	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// initialize keeps its turn until the server has answered, since what follows needs the session.
func (x *exchange) initialize(ctx context.Context) (rpc.Message, error) {
	var response rpc.Message
	var err error
	if x.link.greets {
		response, err = x.link.greet(ctx)
	} else {
		response, err = x.ask(ctx, outgoing{request: x.request, keepID: true, related: x.send})
	}
	if refused, ok := errors.AsType[refusedHandshake](err); ok {
		return refused.response, nil
	}
	if err != nil || response.Failed() {
		return response, err
	}
	if !x.link.greets {
		x.link.handshake.Store(&x.request)
		x.link.greeting.Store(new(response))
		x.noteClient(x.request)
	}
	return x.briefed(ctx, response), nil
}

// discover answers as the server answered the link's handshake.
func (x *exchange) discover(ctx context.Context) (rpc.Message, error) {
	useInitialize := rpc.NewError(x.request.ID, rpc.CodeNoSuchMethod, "Method not found")
	if x.round == nil || x.gateway.Stateful {
		return useInitialize, nil
	}
	response, err := x.link.greet(ctx)
	if err != nil {
		return response, err
	}
	if x.serverAsksFirst(ctx) {
		x.log.Info("the server asks the client outside any call, which needs a session; the client is to use initialize")
		return useInitialize, nil
	}
	greeting := rawjson.Members(x.briefed(ctx, response).Result)
	// The stateless revision has no tasks of the earlier kind.
	capabilities := rawjson.Members(greeting.Get("capabilities")).Without("tasks")
	result := greeting.Without("protocolVersion").Without("serverInfo").With("capabilities", capabilities.JSON())
	return response.With("result", result.With("supportedVersions", rawjson.Encode(rpc.Versions())).JSON()), nil
}

// serverAsksFirst reports whether the server follows the handshake with a request, as for
// the client's roots. Without a session that would have to wait for a call, and time out.
func (x *exchange) serverAsksFirst(ctx context.Context) bool {
	if x.belongsToApp(ctx, x.gateway.Name) {
		return false
	}
	// Once the server has answered a ping, it has dealt with the handshake.
	x.link.ping(ctx, time.Second)
	return x.link.audience.wasAskedUnprompted()
}

// briefed adds the briefing to the instructions in the server's answer to initialize.
func (x *exchange) briefed(ctx context.Context, response rpc.Message) rpc.Message {
	result := rawjson.Members(response.Result)
	// No tool is listed yet, so a server that is new to nsx can be told only by its names.
	if !x.belongsToApp(ctx, x.gateway.Name) && !x.belongsToApp(ctx, rawjson.Members(result.Get("serverInfo")).Text("name")) {
		return response
	}
	instructions := x.instructions(ctx, result.Text("instructions"))
	return response.With("result", result.With("instructions", rawjson.Encode(instructions)).JSON())
}

// noteClient reads the handshake that the link has been given.
func (s *Session) noteClient(handshake rpc.Message) {
	s.canElicit.Store(offersForms(handshake))
	s.introduced.Store(new(clients.Introduced(s.clientName())))
}

// knownClient is the zero value for one that nsx does not know.
func (s *Session) knownClient() clients.Client {
	if client := s.introduced.Load(); client != nil {
		return *client
	}
	return clients.Client{}
}

// clientName is the name that the client gave itself, or "".
func (s *Session) clientName() string {
	handshake := s.link.handshake.Load()
	if handshake == nil {
		return ""
	}
	return rawjson.Members(rawjson.Members(handshake.Params).Get("clientInfo")).Text("name")
}

// offersForms reports whether a client can put a form to its user. One that names no mode can.
func offersForms(initialize rpc.Message) bool {
	declared := rawjson.Members(rawjson.Members(initialize.Params).Get("capabilities")).Get("elicitation")
	modes := rawjson.Members(declared)
	return declared.Kind() == '{' && (modes.Get("form") != nil || modes.Get("url") == nil)
}
