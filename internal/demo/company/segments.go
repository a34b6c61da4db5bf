package company

// Ids of Group's classes.
const (
	Gear = iota + 1
	Shelters
	Packs
	Clothing
	Services
)

// addClasses classes the lines that have an item, where someone bothered to.
func (g *generator) addClasses() {
	g.Classes = []*Segment{
		{Named: Named{Gear, "Gear"}},
		{Named: Named{Shelters, "Shelters"}, Parent: Gear},
		{Named: Named{Packs, "Packs"}, Parent: Gear},
		{Named: Named{Clothing, "Clothing"}},
		{Named: Named{Services, "Services"}},
	}
	byAccount := map[int]int{TentSales: Shelters, PackSales: Packs, ClothingSales: Clothing, RepairSales: Services, Materials: Gear}
	for _, t := range g.Transactions {
		if g.chance(30) {
			continue
		}
		for i, line := range t.Lines {
			if line.Item != 0 {
				t.Lines[i].Class = byAccount[Find(g.Items, line.Item).Account]
			}
		}
	}
}

// addLocations gives each trading subsidiary two locations, which many documents leave blank.
func (g *generator) addLocations() {
	bySubsidiary := map[int][]int{}
	for _, s := range g.trading() {
		for _, site := range []string{"Warehouse", "Online"} {
			id := len(g.Locations) + 1
			g.Locations = append(g.Locations, &Segment{Named: Named{id, s.Country + " " + site}, Subsidiary: s.ID})
			bySubsidiary[s.ID] = append(bySubsidiary[s.ID], id)
		}
	}
	for _, t := range g.Transactions {
		location := 0
		switch {
		case t.CreatedFrom != 0:
			location = Find(g.Transactions, t.CreatedFrom).Lines[0].Location
		case t.Payable() || t.Type == CreditMemo || t.Type == SalesOrder || t.Type == PurchaseOrder:
			if g.chance(60) {
				location = favourite(g, bySubsidiary[t.Subsidiary])
			}
		}
		for i := range t.Lines {
			t.Lines[i].Location = location
		}
	}
}
