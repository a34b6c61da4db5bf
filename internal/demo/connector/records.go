package connector

import (
	"context"
	"strconv"

	"nsx/internal/demo/record"
)

type recordArguments struct {
	Type   string `json:"recordType"`
	ID     string `json:"recordId"`
	Fields string `json:"fields"`
	// Data is JSON inside a string. An object in its place fails the call.
	Data string `json:"data"`
}

type recordPayload struct {
	Success bool          `json:"success"`
	Data    record.Values `json:"data,omitzero"`
	ID      string        `json:"recordId,omitzero"`
}

func (c *Connector) recordType(args recordArguments) (record.Type, error) {
	if args.Type == "" {
		return record.Type{}, required("recordType")
	}
	return record.TypeNamed(c.Company(), args.Type)
}

func (c *Connector) getRecord(_ context.Context, args recordArguments) (any, error) {
	t, err := c.recordType(args)
	if err != nil {
		return nil, err
	}
	values, err := t.Get(args.ID, args.Fields)
	return recordPayload{Success: true, Data: values}, err
}

func (c *Connector) createRecord(_ context.Context, args recordArguments) (any, error) {
	t, err := c.recordType(args)
	if err != nil {
		return nil, err
	}
	id, err := t.Create(args.Data)
	return recordPayload{Success: true, ID: strconv.Itoa(id)}, err
}

func (c *Connector) updateRecord(_ context.Context, args recordArguments) (any, error) {
	t, err := c.recordType(args)
	if err != nil {
		return nil, err
	}
	id, err := t.Update(args.ID, args.Data)
	return recordPayload{Success: true, ID: strconv.Itoa(id)}, err
}
