package tables

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"nsx/internal/demo/company"
)

// Dual is the table of one row, which the connector does not list.
const Dual = "Dual"

func listTables(c *company.Company) Schema {
	var departments []*company.Segment
	for _, department := range c.Departments {
		departments = append(departments, &company.Segment{Named: *department})
	}
	return Schema{
		accounts(c), accountTypes(), periods(c), currencies(c), items(c), books(c), employees(c),
		segments("Department", departments),
		segments("Classification", c.Classes),
		segments("Location", c.Locations, text("subsidiary", func(s *company.Segment) string { return strconv.Itoa(s.Subsidiary) })),
		// No company keeps stock.
		table("InventoryItemLocations", all([]int{}), ref("item", "item", itself), ref("location", "location", itself)),
		table(Dual, all([]string{"X"}), text("dummy", itself[string])),
	}
}

func itself[T any](value T) T { return value }

func books(c *company.Company) *Table {
	type row = *company.Book
	return table("AccountingBook", all(c.Books),
		integer("id", func(b row) int { return b.ID }),
		text("name", func(b row) string { return b.Name }),
		flag("isPrimary", func(b row) bool { return b.ID == company.PrimaryBook }),
		flag("isAdjustmentOnly", func(b row) bool { return b.AdjustmentOnly }),
		ref("baseBook", "accountingbook", func(b row) int { return b.Base }),
	)
}

func segments(name string, list []*company.Segment, more ...field[*company.Segment]) *Table {
	type row = *company.Segment
	nameAndParent := func(id int) (string, int) {
		segment := company.Find(list, id)
		return segment.Name, segment.Parent
	}
	return table(name, all(list), slices.Concat([]field[row]{
		integer("id", func(s row) int { return s.ID }),
		text("name", func(s row) string { return s.Name }),
		text("fullName", func(s row) string { return path(s.ID, nameAndParent) }),
		ref("parent", strings.ToLower(name), func(s row) int { return s.Parent }),
		never[row]("isInactive"),
	}, more)...)
}

func employees(c *company.Company) *Table {
	type row = *company.Employee
	return table("Employee", all(c.Employees),
		integer("id", func(e row) int { return e.ID }),
		text("entityId", func(e row) string { return e.Name }),
		text("email", func(e row) string { return e.Email }),
		ref("subsidiary", "subsidiary", func(e row) int { return e.Subsidiary }),
		ref("department", "department", func(e row) int { return e.Department }),
		never[row]("isInactive"),
	)
}

func currencies(c *company.Company) *Table {
	type row = *company.Currency
	return table("Currency", all(c.Currencies),
		integer("id", func(r row) int { return r.ID }),
		text("name", func(r row) string { return r.Name }),
		text("symbol", func(r row) string { return r.Name }),
		number("exchangeRate", func(r row) float64 { return c.Rate(r.ID, company.USD, c.Today).Float() }),
		never[row]("isInactive"),
	)
}

func subsidiaries(c *company.Company) *Table {
	type row = *company.Subsidiary
	return table("Subsidiary", all(c.Subsidiaries),
		integer("id", func(s row) int { return s.ID }),
		text("name", func(s row) string { return s.Name }),
		ref("parent", "subsidiary", func(s row) int { return s.Parent }),
		ref("currency", "currency", func(s row) int { return s.Currency }),
		text("country", func(s row) string { return s.Country }),
		flag("isElimination", func(s row) bool { return s.Elimination }),
		flag("isInactive", func(s row) bool { return s.Inactive }),
		integer("fiscalCalendar", func(row) int { return fiscalCalendar }),
	)
}

func items(c *company.Company) *Table {
	type row = *company.Item
	account := func(i row) int { return i.Account }
	sold := func(i row) bool { return company.Find(c.Accounts, i.Account).Type == "Income" }
	return table("Item", all(c.Items),
		integer("id", func(i row) int { return i.ID }),
		text("itemId", func(i row) string { return i.Code }),
		text("displayName", func(i row) string { return i.Name }),
		itemType(func(i row) string { return i.Type }),
		ref("incomeAccount", "account", account).unless(func(i row) bool { return !sold(i) }),
		ref("expenseAccount", "account", account).unless(sold),
		never[row]("isInactive"),
	)
}

func itemType[R any](get func(R) string) field[R] {
	return coded("itemType", map[string]string{"NonInvtPart": "Non-inventory Item"}, get)
}

func entityTables(c *company.Company) Schema {
	type row = *company.Entity
	shared := []field[row]{
		integer("id", func(e row) int { return e.ID }),
		text("entityId", func(e row) string { return e.Code }),
		text("altName", func(e row) string { return e.Name }),
		text("externalId", func(e row) string { return e.ExternalID }),
		text("email", func(e row) string { return e.Email }),
		text("phone", func(e row) string { return e.Phone }),
		text("comments", func(e row) string { return e.Comments }),
		flag("isInactive", func(e row) bool { return e.Inactive }),
		moment("dateCreated", func(e row) time.Time { return e.Created }),
		moment("lastModifiedDate", func(e row) time.Time { return e.Modified }),
	}
	trading := slices.Concat(shared, []field[row]{
		text("companyName", func(e row) string { return e.Name }),
		ref("subsidiary", "subsidiary", func(e row) int { return e.Subsidiary }),
		ref("currency", "currency", func(e row) int { return e.Currency }),
		money("creditLimit", inForeign, func(e row) company.Cents { return e.CreditLimit }).unless(func(e row) bool { return e.CreditLimit == 0 }),
		ref("representingSubsidiary", "subsidiary", func(e row) int { return e.Represents }),

		integer(inForeign, func(e row) int { return e.Currency }),
		integer(OfSubsidiary, func(e row) int { return e.Subsidiary }),
	})
	return Schema{
		table("Vendor", all(c.Vendors), trading...),
		table("Customer", all(c.Customers), append(trading, text(company.TierField, func(e row) string { return e.Tier }))...),
		table("Entity", all(slices.Concat(c.Customers, c.Vendors)), append(shared, coded("type", map[string]string{"CustJob": "Customer"}, func(e row) string {
			if company.Find(c.Vendors, e.ID) != nil {
				return "Vendor"
			}
			return "CustJob"
		}))...),
	}
}
