package company

import (
	"fmt"
	"strings"
	"time"
)

// The last few customers and vendors never trade, for questions about what is missing.
const (
	customers     = 240
	idleCustomers = 12
	vendors       = 60
	idleVendors   = 4
	// suppliers is how many vendors, from the start, sell materials.
	suppliers = 21
)

func (g *generator) tradingCustomers() []*Entity { return g.Customers[:customers-idleCustomers] }

func (g *generator) serviceVendors() []*Entity { return g.Vendors[suppliers : vendors-idleVendors] }

func departments() []*Named {
	return []*Named{{Sales, "Sales"}, {Workshop, "Workshop"}, {Marketing, "Marketing"}, {Administration, "Administration"}}
}

func (g *generator) addEntities() {
	for _, name := range g.names(customers, "Outfitters", "Sports", "Trail Supply", "Mountain Shop", "Camping", "Expeditions") {
		customer := g.entity("C", name)
		customer.Tier = pick(g, []string{"Gold", "Silver", "Silver", "Bronze", ""})
		customer.CreditLimit = Cents(g.between(0, 12)) * 25_000_00
		customer.Inactive = len(g.Customers) >= customers-idleCustomers/2
		g.Customers = append(g.Customers, customer)
	}
	for _, name := range g.names(vendors, "Textiles", "Supply Co.", "Services", "Works") {
		g.Vendors = append(g.Vendors, g.entity("V", name))
	}
}

// addCurrencies adds so many, each with a price that drifts by some steps a month.
func (g *generator) addCurrencies(count, months int) {
	for _, known := range []struct {
		Currency
		price, step Rate
		steps       int
	}{
		{Currency{Named: Named{USD, "USD"}, Symbol: "$", Unit: 1}, Par, 0, 0},
		{Currency{Named: Named{GBP, "GBP"}, Symbol: "£", Unit: 1}, 1_262_000, 100, 120},
		{Currency{Named: Named{EUR, "EUR"}, Symbol: "€", Unit: 1}, 1_084_000, 100, 100},
		{Currency{Named: Named{JPY, "JPY"}, Symbol: "¥", Unit: 100}, 6_700, 1, 90},
	}[:count] {
		for range months {
			known.dollars = append(known.dollars, known.price)
			known.price += known.step * Rate(g.between(-known.steps, known.steps))
		}
		g.Currencies = append(g.Currencies, &known.Currency)
	}
}

// names returns different names, each an invented place and a trade.
func (g *generator) names(count int, trades ...string) []string {
	var names []string
	for start := range strings.FieldsSeq("Alder Brack Corrie Dunner Elder Fenner Garrow Hollin Isker Jessop Kestrel Larch Marram Norra Osier Pellam Rowan Sedge Tarrow Ulver") {
		for end := range strings.FieldsSeq("beck combe crag dale fell garth holt mere scar stow thwaite wick") {
			names = append(names, start+end+" "+pick(g, trades))
		}
	}
	g.random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:count]
}

func (g *generator) entity(prefix, name string) *Entity {
	id := g.NextEntityID()
	place, _, _ := strings.Cut(name, " ")
	subsidiary := g.homes[id%len(g.homes)]
	created := Day(FirstYear-1, 1, g.between(1, 365)).Add(time.Duration(g.between(8*60, 18*60)) * time.Minute)
	entity := &Entity{
		Named:      Named{id, name},
		Code:       fmt.Sprintf("%s%d", prefix, id),
		Subsidiary: subsidiary,
		Currency:   g.BaseCurrency(subsidiary),
		Created:    created,
		Modified:   created,
	}
	if id%9 == 0 { // one in nine trades in a foreign currency
		entity.Currency = entity.Currency%len(g.Currencies) + 1
	}
	if g.chance(92) {
		entity.Email = fmt.Sprintf("accounts.%s@example.com", strings.ToLower(place))
	}
	if g.chance(85) { // 555-0100 to 555-0199 are kept for fiction
		entity.Phone = fmt.Sprintf("+1 %d-555-01%02d", pick(g, []int{206, 303, 406, 503, 802}), g.between(0, 99))
	}
	return entity
}

// soldItems is how many items, from the start of the catalogue, are for sale. The rest are bought.
const soldItems = 12

func catalogue() []*Item {
	var items []*Item
	add := func(code, name, kind string, price Cents, account int) {
		items = append(items, &Item{Named: Named{501 + len(items), name}, Code: code, Type: kind, Price: price, Account: account})
	}
	const goods, service = "NonInvtPart", "Service"
	add("TENT-2", "Ridge Tent, Two Berth", goods, 289_50, TentSales)
	add("PACK-45", "Trail Pack, 45 L", goods, 118_75, PackSales)
	add("SHELL-M", "Storm Shell", goods, 164_90, ClothingSales)
	add("TENT-4", "Dome Tent, Four Berth", goods, 412_00, TentSales)
	add("PACK-20", "Day Pack, 20 L", goods, 54_95, PackSales)
	add("FLEECE", "Grid Fleece", goods, 61_25, ClothingSales)
	add("TARP-3", "Tarp, 3 m", goods, 72_40, TentSales)
	add("DUFFEL", "Expedition Duffel", goods, 96_10, PackSales)
	add("GAITER", "Gaiters", goods, 27_85, ClothingSales)
	add("REP-ZIP", "Zip Replacement", service, 32_00, RepairSales)
	add("REP-SEAM", "Seam Sealing", service, 45_50, RepairSales)
	add("BIVVY", "Bivvy Bag", goods, 139_99, TentSales)
	add("FAB-RIP", "Ripstop Fabric, Roll", goods, 212_30, Materials)
	add("POLE-AL", "Alloy Poles, Bundle", goods, 148_65, Materials)
	add("ZIP-100", "Zips, Box of 100", goods, 83_20, Materials)
	add("WEB-50", "Webbing, 50 m", goods, 36_45, Materials)
	return items
}
