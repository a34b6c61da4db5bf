package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nsx/internal/advice"
	"nsx/internal/op"
)

// operationsUnder returns the operations whose command begins as the arguments do.
func operationsUnder(args []string) op.Set {
	isUnder := func(name string) bool { return len(args) > 0 && strings.Fields(name)[0] == args[0] }
	all := operations()
	return op.Set{
		Groups:     slices.DeleteFunc(slices.Clone(all.Groups), func(g op.Group) bool { return !isUnder(g.Name) }),
		Operations: slices.DeleteFunc(slices.Clone(all.Operations), func(o op.Operation) bool { return !isUnder(o.Name) }),
	}
}

// addOperations gives each operation its command, under the command that its name begins with.
func (e *env) addOperations(root *cobra.Command, set op.Set) {
	commands := map[string]*cobra.Command{"": root}
	add := func(name string, cmd *cobra.Command) {
		commands[name] = cmd
		commands[name[:max(strings.LastIndex(name, " "), 0)]].AddCommand(cmd)
	}
	for _, g := range set.Groups {
		add(g.Name, group(g.Name, g.Summary))
	}
	byName := func(a, b op.Operation) int { return cmp.Compare(a.Name, b.Name) }
	for _, operation := range slices.SortedFunc(slices.Values(set.Operations), byName) {
		add(operation.Name, e.command(operation))
	}
}

func (e *env) command(operation op.Operation) *cobra.Command {
	request := operation.NewRequest()
	cmd := &cobra.Command{
		Use:     operation.Name[strings.LastIndex(operation.Name, " ")+1:],
		Aliases: operation.Aliases,
		Short:   operation.Summary,
		Long:    strings.TrimSpace(operation.Summary + ".\n\n" + operation.Help),
		Example: operation.Example,
		Args:    countOf(operation.Positional()),
		RunE: func(cmd *cobra.Command, args []string) error {
			place(args, operation.Positional(), request)
			return e.run(cmd, operation, request)
		},
	}
	for _, arg := range operation.Positional() {
		cmd.Use += " " + arg.Usage
		if arg.Param == "words" {
			cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
				return fmt.Errorf("%w; put -- before a word that starts with a dash, such as the id -200", err)
			})
		}
	}
	for _, param := range op.ParamsOf(request) {
		if !operation.IsFlag(param) {
			continue
		}
		addFlag(cmd.Flags(), param)
		if param.Required {
			valueName, _ := pflag.UnquoteUsage(cmd.Flags().Lookup(op.FlagName(param.Name)))
			cmd.Use += fmt.Sprintf(" --%s %s", op.FlagName(param.Name), strings.ToUpper(valueName))
		}
	}
	if operation.OnAccount {
		e.sample.declare(cmd.Flags())
	}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return e.complete(cmd, operation, args)
	}
	return cmd
}

// complete offers values for the argument that follows those given.
func (e *env) complete(cmd *cobra.Command, operation op.Operation, given []string) ([]cobra.Completion, cobra.ShellCompDirective) {
	args := operation.Positional()
	if len(args) == 0 || len(given) >= len(args) && !args[len(args)-1].Variadic {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	next := args[min(len(given), len(args)-1)]
	switch {
	case strings.Contains(next.Usage, "FILE"):
		return nil, cobra.ShellCompDirectiveDefault
	case operation.Complete == nil:
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	directive := cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	if strings.Contains(next.Usage, "=") {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	asker := e.asker(cmd)
	return operation.Complete(cmd.Context(), &asker, given), directive
}

func (e *env) run(cmd *cobra.Command, operation op.Operation, request any) error {
	progress := startProgress(cmd)
	defer progress.stop()
	asker := e.asker(cmd)
	progress.stopBeforeUseOf(asker.Shell)
	asker.Shell.Approve = approveInShell(asker.Guard, asker.Shell)
	if operation.OnAccount {
		deferCollection()
		disconnect, err := e.connect(cmd, &asker, progress)
		if err != nil {
			return err
		}
		defer disconnect()
	}
	answer, err := operation.Run(cmd.Context(), asker, request)
	progress.stop()
	if answer == nil {
		return err
	}
	return cmp.Or(answer.Show(e.display(cmd)), err)
}

func countOf(args []op.Arg) cobra.PositionalArgs {
	required := len(slices.DeleteFunc(slices.Clone(args), func(arg op.Arg) bool { return arg.Optional }))
	switch {
	case len(args) == 0:
		return cobra.NoArgs
	case args[len(args)-1].Variadic:
		return cobra.MinimumNArgs(required)
	case required == len(args):
		return cobra.ExactArgs(required)
	}
	return cobra.RangeArgs(required, len(args))
}

// place puts the words of a command into its request.
func place(words []string, args []op.Arg, request any) {
	params := op.ParamsOf(request)
	for i, arg := range args[:min(len(args), len(words))] {
		taken := words[i : i+1]
		if arg.Variadic {
			taken = words[i:]
		}
		switch value := params[slices.IndexFunc(params, func(p op.Param) bool { return p.Name == arg.Param })].Value.(type) {
		case *string:
			*value = strings.Join(taken, " ")
		case *[]string:
			*value = append(*value, taken...)
		case *jsontext.Value:
			*value = jsontext.Value(taken[0])
		}
	}
}

func addFlag(flags *pflag.FlagSet, param op.Param) {
	name, help := op.FlagName(param.Name), strings.NewReplacer("{", "`", "}", "`").Replace(param.Help)
	if len(param.Enum) > 0 {
		help += ": " + strings.Join(param.Enum, ", ")
	}
	switch value := param.Value.(type) {
	case *string:
		flags.StringVarP(value, name, param.Short, *value, help)
	case **string:
		flags.FuncP(name, param.Short, help, func(text string) error {
			*value = &text
			return nil
		})
	case *[]string:
		flags.StringArrayVarP(value, name, param.Short, *value, help)
	case *int:
		flags.IntVarP(value, name, param.Short, *value, help)
	case *bool:
		flags.BoolVarP(value, name, param.Short, *value, help)
	default:
		panic(errors.New("no flag can hold the parameter " + param.Name))
	}
}

// AsCommand words a suggestion for a reader who has a shell.
func AsCommand(s advice.Suggestion) string {
	operation, known := operations().Find(s.Operation)
	if !known {
		operation.Name = s.Operation
	}
	return "`" + operation.CommandLine(s.Request, op.ShellWord) + "`"
}
