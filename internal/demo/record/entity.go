package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/demo/company"
)

func entityType(c *company.Company, name string, list *[]*company.Entity) Type {
	formOf := func(e *company.Entity) form {
		f := form{
			internalID(&e.ID),
			text("entityId", "ID", &e.Code),
			text("companyName", "Company Name", &e.Name),
			text("externalId", "External ID", &e.ExternalID),
			text("email", "Email", &e.Email),
			text("phone", "Phone", &e.Phone),
			text("comments", "Comments", &e.Comments),
			ref(c, "subsidiary", "Primary Subsidiary", "subsidiary", &e.Subsidiary),
			ref(c, "currency", "Primary Currency", "currency", &e.Currency),
			money("creditLimit", "Credit Limit", &e.CreditLimit),
			flag("isInactive", "Inactive", &e.Inactive),
			moment("dateCreated", "Date Created", &e.Created),
			moment("lastModifiedDate", "Last Modified Date", &e.Modified),
		}
		if name == "customer" {
			f = append(f, text(company.TierField, "Tier", &e.Tier))
		}
		return f
	}
	find := func(id int, externalID string) int {
		at := slices.IndexFunc(*list, func(e *company.Entity) bool { return e.ID == id || externalID != "" && e.ExternalID == externalID })
		if at < 0 {
			return 0
		}
		return (*list)[at].ID
	}
	write := func(id int, data input) (int, error) {
		stored := cmp.Or(company.Find(*list, id), &company.Entity{Named: company.Named{ID: c.NextEntityID()}, Created: c.Today})
		draft := *stored
		if err := formOf(&draft).fill(data); err != nil {
			return 0, err
		}
		if other := find(0, draft.ExternalID); other != 0 && other != id {
			return 0, duplicate()
		}
		if draft.Name == "" {
			return 0, missing("Company Name")
		}
		draft.Code = cmp.Or(draft.Code, fmt.Sprint(strings.ToUpper(name[:1]), draft.ID))
		draft.Subsidiary = cmp.Or(draft.Subsidiary, company.US)
		draft.Currency = cmp.Or(draft.Currency, c.BaseCurrency(draft.Subsidiary))
		draft.Modified = c.Today
		*stored = draft
		if id == 0 {
			*list = append(*list, stored)
		}
		return stored.ID, nil
	}
	return Type{
		Name: name, Properties: formOf(&company.Entity{}).properties(), find: find, write: write,
		read: func(id int) Values { return formOf(company.Find(*list, id)).values() },
	}
}
