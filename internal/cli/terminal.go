package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// isTerminal reports whether a person is at the other end of a stream.
func isTerminal(stream any) bool {
	if e, ok := stream.(*escaper); ok {
		stream = e.out
	}
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// confirm gets a person's yes to a change that loosens the guard. An agent's
// shell has no terminal, so it cannot give one by accident.
func confirm(cmd *cobra.Command, change string) error {
	if !isTerminal(cmd.InOrStdin()) {
		return fmt.Errorf("%s needs a person at a terminal; open one and run this command there yourself", change)
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "You are %s. Go ahead? [y/N] ", change)
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // no answer is a no
	switch strings.ToLower(strings.TrimSpace(answer)) {
	case "y", "yes":
		return nil
	}
	return errors.New("nothing was changed")
}
