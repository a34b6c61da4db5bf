package catalog

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"nsx/internal/guard"
	"nsx/internal/table"
)

// pageMemory is how long a page waits for the others of its run.
const pageMemory = 30 * time.Minute

// page is one answer to a query of ours.
type page struct {
	// run is equal for pages that belong together.
	run   string
	index int
	last  bool
	// total is the number of rows on all pages, or -1 if the connector did not say.
	total int
	rows  gjson.Result
}

func parsePage(call guard.Call, payload gjson.Result) (page, error) {
	args, _ := call.Args() // they were read to recognise the query
	envelope := payload.Map()
	p := page{total: -1, rows: envelope["data"]}
	if !p.rows.IsArray() {
		return p, errShape
	}
	if total := envelope["totalResults"]; total.Type == gjson.Number {
		p.total = int(total.Int())
	}
	index, paged := args.Int("pageIndex")
	size, _ := args.Int("pageSize")
	p.index, p.run = max(index, 0), fmt.Sprintf("%q %d %d", call.Session, size, p.total)
	count := len(p.rows.Array())
	switch more := envelope["hasNextPage"]; {
	case more.IsBool():
		p.last = !more.Bool()
	case !paged || count == p.total:
		p.last = true
	case p.total >= 0:
		p.last = p.index*size+count >= p.total
	default:
		p.last = count < size
	}
	return p, nil
}

// assemble adds a page to its run. It returns all rows once no page is
// missing, and otherwise the index of the first that is.
func (c Cache) assemble(ctx context.Context, own query, p page) (rows []row, missing int, err error) {
	var pages []string
	err = c.store.Update(ctx, schema, func(tx *sql.Tx) error {
		if err := c.addPage(ctx, tx, own, p); err != nil {
			return err
		}
		var whole bool
		if pages, whole, err = c.leadingPages(ctx, tx, own, p.run); err != nil || !whole {
			missing = len(pages)
			return err
		}
		missing = -1
		_, err := tx.ExecContext(ctx, `DELETE FROM catalog_pages WHERE scope = ? AND query = ? AND run = ?`, c.scope, own.name, p.run)
		return err
	})
	if err != nil || missing >= 0 {
		return nil, missing, err
	}
	rows, err = joinPages(pages, p.total)
	return rows, -1, err
}

// addPage starts the run anew if it has this page already, so that old rows never complete new ones.
func (c Cache) addPage(ctx context.Context, tx *sql.Tx, own query, p page) error {
	now := time.Now()
	_, err := tx.ExecContext(ctx, `
		DELETE FROM catalog_pages WHERE fetched < ?5 OR scope = ?1 AND query = ?2 AND run = ?3
			AND EXISTS (SELECT 1 FROM catalog_pages WHERE scope = ?1 AND query = ?2 AND run = ?3 AND page = ?4)`,
		c.scope, own.name, p.run, p.index, now.Add(-pageMemory).Unix())
	if err == nil {
		_, err = tx.ExecContext(ctx, `INSERT INTO catalog_pages VALUES (?, ?, ?, ?, ?, ?, ?)`,
			c.scope, own.name, p.run, p.index, p.last, now.Unix(), p.rows.Raw)
	}
	return err
}

// leadingPages returns a run's pages up to the first gap, and whether they reach the last.
func (c Cache) leadingPages(ctx context.Context, tx *sql.Tx, own query, run string) (pages []string, whole bool, err error) {
	found, err := tx.QueryContext(ctx, `SELECT page, last, rows FROM catalog_pages WHERE scope = ? AND query = ? AND run = ? ORDER BY page`,
		c.scope, own.name, run)
	if err != nil {
		return nil, false, err
	}
	defer found.Close()
	for !whole && found.Next() {
		var index int
		var rows string
		if err := found.Scan(&index, &whole, &rows); err != nil || index != len(pages) {
			return pages, false, err
		}
		pages = append(pages, rows)
	}
	return pages, whole, found.Err()
}

func joinPages(pages []string, total int) ([]row, error) {
	var rows []row
	seen := map[string]bool{}
	for _, page := range pages {
		for _, cells := range gjson.Parse(page).Array() {
			if seen[cells.Raw] {
				return nil, rejectf("its pages repeat a row")
			}
			seen[cells.Raw] = true
			lower := row{}
			for name, cell := range cells.Map() {
				lower[strings.ToLower(name)] = cell
			}
			rows = append(rows, lower)
		}
	}
	if total >= 0 && len(rows) != total {
		return nil, rejectf("it has %d of %s", len(rows), table.Count(total, "row"))
	}
	return rows, nil
}
