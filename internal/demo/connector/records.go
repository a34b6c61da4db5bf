package connector

import (
	"context"
	"fmt"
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

type writePayload struct {
	Success bool   `json:"success"`
	ID      string `json:"recordId"`
	Message string `json:"message"`
}

func written(verb string, t record.Type, id int) writePayload {
	return writePayload{Success: true, ID: strconv.Itoa(id), Message: fmt.Sprintf("Successfully %s %s record %d", verb, t.Name, id)}
}

// recordType returns the type that a required argument names.
func (c *Connector) recordType(argument, name string) (record.Type, error) {
	if name == "" {
		return record.Type{}, required(argument)
	}
	return record.TypeNamed(c.Company(), name)
}

func (c *Connector) getRecord(_ context.Context, args recordArguments) (any, error) {
	t, err := c.recordType("recordType", args.Type)
	if err != nil {
		return nil, err
	}
	values, err := t.Get(args.ID, args.Fields)
	return object{[]string{"success", "data"}, []any{true, values}}, err
}

func (c *Connector) createRecord(_ context.Context, args recordArguments) (any, error) {
	t, err := c.writableType("recordType", args.Type)
	if err != nil {
		return nil, err
	}
	id, err := t.Create(args.Data)
	return written("created", t, id), err
}

func (c *Connector) updateRecord(_ context.Context, args recordArguments) (any, error) {
	t, err := c.writableType("recordType", args.Type)
	if err != nil {
		return nil, err
	}
	id, err := t.Update(args.ID, args.Data)
	done := written("updated", t, id)
	return object{[]string{"success", "recordId", "data", "message"}, []any{true, done.ID, nil, done.Message}}, err
}

type transformArguments struct {
	SourceType string `json:"sourceRecordType"`
	SourceID   string `json:"sourceRecordId"`
	TargetType string `json:"targetRecordType"`
	Data       string `json:"data"`
}

func (c *Connector) transformRecord(_ context.Context, args transformArguments) (any, error) {
	source, err := c.recordType("sourceRecordType", args.SourceType)
	if err != nil {
		return nil, err
	}
	target, err := c.writableType("targetRecordType", args.TargetType)
	if err != nil {
		return nil, err
	}
	if args.SourceID == "" {
		return nil, required("sourceRecordId")
	}
	id, err := record.Transform(c.Company(), source, args.SourceID, target, args.Data)
	return written("created", target, id), err
}

type transformMetadataArguments struct {
	SourceType string `json:"sourceRecordTypeFilter"`
}

func (c *Connector) transformMetadata(_ context.Context, args transformMetadataArguments) (any, error) {
	return itemsUnder("transformations", record.Transformations(args.SourceType)), nil
}

type actionArguments struct {
	Type       string `json:"recordType"`
	ID         string `json:"recordId"`
	Action     string `json:"actionId"`
	Parameters string `json:"actionParameters"`
}

func (c *Connector) executeAction(_ context.Context, args actionArguments) (any, error) {
	t, err := c.writableType("recordType", args.Type)
	if err != nil {
		return nil, err
	}
	if args.Action == "" {
		return nil, required("actionId")
	}
	id, err := record.Execute(c.Company(), t, args.ID, args.Action, args.Parameters)
	return written("executed "+args.Action+" on", t, id), err
}

func (c *Connector) actionMetadata(_ context.Context, args metadataArguments) (any, error) {
	t, err := c.recordType("recordType", args.RecordType)
	return itemsUnder("actions", t.Actions()), err
}

func itemsUnder(key string, items any) object {
	return object{[]string{"success", key}, []any{true, object{[]string{"items"}, []any{items}}}}
}
