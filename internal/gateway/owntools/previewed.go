package owntools

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/ops"
)

// Previewed returns the write that a call of nsx_preview is about.
func (Tools) Previewed(call guard.Call) (guard.Call, bool) {
	var request ops.PreviewRequest
	if call.Tool != previewTool || json.Unmarshal(call.Input, &request) != nil {
		return guard.Call{}, false
	}
	call.Tool, call.Input = strings.TrimSpace(request.Tool), request.Input
	if text, err := jsontext.AppendUnquote(nil, request.Input); err == nil {
		call.Input = text
	}
	return call, true
}
