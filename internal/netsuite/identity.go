package netsuite

import (
	"strings"

	"nsx/internal/guard"
)

// Identity leaves out what describes or pages a call, and how an agent may have spelt a number.
func (App) Identity(call guard.Call) string {
	args, _ := call.Args() // unreadable arguments count as none
	for name := range args {
		if text := strings.TrimSpace(args.Text(name)); text != "" {
			args = args.WithText(name, text)
		}
	}
	for _, name := range []string{"description", "pageIndex", "pageSize", "range_start", "range_end"} {
		delete(args, name)
	}
	return string(args.JSON())
}
