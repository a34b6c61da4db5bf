package netsuite

import (
	"context"
	"fmt"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/writes"
)

// Brief tells a new session how NetSuite calls are guarded.
func (App) Brief(ctx context.Context, request *guard.Request) (string, error) {
	lines := []string{
		"nsx guards NetSuite calls. A query known to give a wrong number is denied, with its fix. " +
			"Cap rows with ORDER BY … FETCH FIRST n ROWS ONLY, never ROWNUM, LIMIT or OFFSET.",
		"Results are saved under ids (r_…), and large ones are summarised. Work on them with `nsx results` " +
			"and do not query again. Never present a partial total as complete.",
	}
	if request.Settings.ReadOnly {
		lines = append(lines, "Writes are denied: read_only is on.")
	}
	if unknown, _ := writes.Brief(ctx, request); unknown != "" { // a broken folder is reported below
		lines = append(lines, unknown)
	}
	connectors, err := Connectors(ctx, request.Store, request.Session)
	if len(connectors) > 1 {
		lines = append(lines, fmt.Sprintf("Commands use the connector %.60q; --connector picks another.", connectors[0]))
	}
	return strings.Join(lines, "\n"), err
}
