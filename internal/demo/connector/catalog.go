package connector

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nsx/internal/demo/company"
	"nsx/internal/demo/record"
	"nsx/internal/demo/tables"
)

// choice is an entry of a list. Its id is a string, although reports want a number.
type choice struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func listing(list func(*company.Company) any) handler {
	return func(_ context.Context, c *Connector, _ []byte) (any, error) { return list(c.Company()), nil }
}

func subsidiaries(c *company.Company) any {
	var list []choice
	if !c.OneWorld {
		return list
	}
	for _, s := range c.Subsidiaries {
		list = append(list, choice{strconv.Itoa(s.ID), s.Name})
	}
	for _, view := range c.Views {
		list = append(list, choice{strconv.Itoa(view.ID), view.Name})
	}
	return list
}

func books(c *company.Company) any {
	var list []choice
	for _, book := range c.Books {
		list = append(list, choice{strconv.Itoa(book.ID), book.Name})
	}
	return list
}

func nexuses(c *company.Company) any {
	var list []choice
	for _, s := range c.Subsidiaries {
		if !slices.ContainsFunc(list, func(nexus choice) bool { return nexus.Name == s.Country }) {
			list = append(list, choice{strconv.Itoa(s.ID), s.Country})
		}
	}
	return list
}

func noPicker(context.Context, *Connector, []byte) (any, error) {
	return nil, errors.New("the sample company cannot open a picker in the chat; use the list and run tools")
}

func noFiles(context.Context, *Connector, []byte) (any, error) {
	return nil, errors.New("the sample company has no file cabinet")
}

type metadataArguments struct {
	RecordType string `json:"recordType"`
}

type metadataPayload struct {
	Success  bool     `json:"success"`
	Metadata metadata `json:"metadata"`
	Message  string   `json:"message,omitzero"`
}

type metadata struct {
	Items      []titled                   `json:"items,omitempty"`
	Type       string                     `json:"type,omitzero"`
	Schema     string                     `json:"$schema,omitzero"`
	Properties map[string]record.Property `json:"properties,omitempty"`
}

type titled struct {
	Name  string `json:"name"`
	Title string `json:"title"`
}

func (c *Connector) tableMetadata(_ context.Context, args metadataArguments) (any, error) {
	if args.RecordType == "" {
		var items []titled
		for _, table := range c.engine.Schema() {
			if table.Name != tables.Dual {
				items = append(items, titled{table.Name, table.Name})
			}
		}
		return metadataPayload{Success: true, Metadata: metadata{Items: items}}, nil
	}
	table := c.engine.Schema().Table(args.RecordType)
	if table == nil {
		return nil, record.NoSuchType(args.RecordType)
	}
	properties := map[string]record.Property{}
	for _, column := range table.Columns {
		if !table.Undescribed && !column.Hidden() && !column.Unlisted {
			properties[column.Name] = record.Property{
				Title: titleOf(column.Name), Type: column.Type, Format: column.Format, Nullable: column.Type != "boolean",
				Joinable: column.Refers != "", RecordType: column.Refers,
			}
		}
	}
	return metadataPayload{
		true, metadata{Type: "object", Schema: "http://json-schema.org/draft-06/hyper-schema#", Properties: properties},
		fmt.Sprintf("Successfully retrieved metadata for %s endpoint: /services/rest/query/v1/suiteql/metadata-catalog/%[1]s", args.RecordType),
	}, nil
}

// titleOf turns lastModifiedDate into Last Modified Date.
func titleOf(name string) string {
	switch name {
	case "id":
		return "Internal ID"
	case company.TierField:
		return "Tier"
	}
	var title strings.Builder
	for i, letter := range name {
		if i == 0 {
			letter = unicode.ToUpper(letter)
		} else if unicode.IsUpper(letter) {
			title.WriteByte(' ')
		}
		title.WriteRune(letter)
	}
	return title.String()
}

func (c *Connector) recordMetadata(_ context.Context, args metadataArguments) (any, error) {
	if args.RecordType == "" {
		var items []titled
		for _, t := range record.Types(c.Company()) {
			items = append(items, titled{t.Name, t.Name})
		}
		return metadataPayload{Success: true, Metadata: metadata{Items: items}}, nil
	}
	t, err := record.TypeNamed(c.Company(), args.RecordType)
	return metadataPayload{Success: true, Metadata: metadata{Type: "object", Properties: t.Properties}, Message: "Successfully retrieved metadata for " + args.RecordType}, err
}
