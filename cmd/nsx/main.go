// Command nsx guards an AI agent's calls to a company's business data.
package main

import (
	"os"

	"nsx/internal/cli"
)

func main() { os.Exit(cli.Main()) }
