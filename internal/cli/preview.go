package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nsx/internal/hook"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
	"nsx/internal/ops"
)

func previewCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "preview TOOL INPUT",
		Short: "Show what a write would change; every write needs one first",
		Long: `Show what a write would change, and record that it was shown. Nothing is sent.
INPUT is the call's arguments as JSON, a file that holds them, or - for standard input.

The call must follow within 15 minutes with the same input. The user is then asked to approve it.
The exit status is 1 if the call would be denied.`,
		Example: `  nsx preview ns_createRecord '{"recordType":"customer","data":"{\"externalId\":\"acme-1\",\"companyName\":\"Acme\"}"}'
  nsx preview ns_updateRecord change.json --connector sandbox`,
		Args:      cobra.ExactArgs(2),
		ValidArgs: []string{tool.CreateRecord, tool.UpdateRecord},
		RunE: func(cmd *cobra.Command, args []string) error {
			input, err := readCallInput(cmd, args[1])
			if err != nil {
				return err
			}
			operations, name := e.ops(), args[0]
			if connector, bare, ok := hook.SplitToolName(name, e.connector); ok {
				operations.Connector, name = connector, bare
			}
			changes, denied, err := operations.Preview(cmd.Context(), ops.PreviewRequest{Tool: name, Input: input})
			if err != nil {
				return err
			}
			if err := e.printTable(cmd, changes); err != nil || !denied {
				return err
			}
			return errReported
		},
	}
}

// readCallInput reads one byte past the limit, so that too large an input is refused as such.
func readCallInput(cmd *cobra.Command, arg string) ([]byte, error) {
	source := cmd.InOrStdin()
	if trimmed := strings.TrimSpace(arg); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		source = strings.NewReader(arg)
	} else if arg != "-" {
		file, err := os.Open(arg)
		if err != nil {
			return nil, fmt.Errorf("%w; give the input as a JSON object, a file or -", err)
		}
		defer file.Close()
		source = file
	}
	return io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), writes.MaxInputBytes+1))
}
