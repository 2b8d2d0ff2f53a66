package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/openapi"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/runner"
)

// An optionSet is the flags that a command takes from the table of options.
// Variables and seqtest.json set every option, whichever flags it has.
type optionSet struct {
	given map[string][]string
	takes map[string]bool // by flag
}

// addOptions gives cmd --dir, --config and the table's flags with these names.
func addOptions(cmd *cobra.Command, flags ...string) *optionSet {
	return addMatching(cmd, func(o *config.Option) bool {
		return o.Flag == "dir" || o.Flag == "config" || slices.Contains(flags, o.Flag)
	})
}

// addGroups gives cmd the table's flags in these groups: engine (which has --dir), select, run, suite, report.
func addGroups(cmd *cobra.Command, groups ...string) *optionSet {
	return addMatching(cmd, func(o *config.Option) bool { return slices.Contains(groups, o.Group) })
}

// addRunOptions gives cmd all the table's flags, as run has them, except those named.
func addRunOptions(cmd *cobra.Command, except ...string) *optionSet {
	return addMatching(cmd, func(o *config.Option) bool { return !slices.Contains(except, o.Flag) })
}

func addMatching(cmd *cobra.Command, wanted func(*config.Option) bool) *optionSet {
	set := &optionSet{given: map[string][]string{}, takes: map[string]bool{}}
	cmd.Flags().SortFlags = false
	for _, o := range config.Table() {
		if o.Flag == "" || !wanted(&o) {
			continue
		}
		set.takes[o.Flag] = true
		flag := cmd.Flags().VarPF(&optionFlag{o, set}, o.Flag, "", flagUsage(&o))
		switch {
		case o.Value == "":
			flag.NoOptDefVal = "true"
		case o.Flag == "strict":
			flag.NoOptDefVal = "errors"
		}
		if o.Enum != nil {
			_ = cmd.RegisterFlagCompletionFunc(o.Flag, cobra.FixedCompletions(o.Enum, cobra.ShellCompDirectiveNoFileComp)) // the flag is new
		}
	}
	return set
}

func flagUsage(o *config.Option) string {
	if o.Repeats() {
		return o.Help("May repeat.")
	}
	return o.Help()
}

// An optionFlag collects texts, which package config reads.
type optionFlag struct {
	option config.Option
	set    *optionSet
}

func (f *optionFlag) String() string { return "" }

func (f *optionFlag) Type() string {
	if f.option.Value == "" {
		return "bool"
	}
	return f.option.Value
}

func (f *optionFlag) Set(text string) error {
	f.set.given[f.option.Flag] = append(f.set.given[f.option.Flag], text)
	return nil
}

// load returns the options that hold.
func (s *optionSet) load() (*config.Config, error) {
	return config.Load(config.Inputs{Flags: s.given, Getenv: os.Getenv})
}

// newEngine returns one that runs sequences. It must be closed.
func newEngine(c *config.Config) (*runner.Engine, error) {
	return runner.New(runner.Options{Settings: c, OpenAPI: new(openapi.Loader)})
}

// openToRead returns the options and an engine, which must be closed, for a
// command that runs no sequence: files load even if they start programs or use goSteps.
func (s *optionSet) openToRead() (*config.Config, *runner.Engine, error) {
	c, err := s.load()
	if err != nil {
		return nil, nil, err
	}
	engine, err := newEngineToRead(c)
	return c, engine, err
}

// newEngineToRead is that engine, for options that are loaded. It changes them.
func newEngineToRead(c *config.Config) (*runner.Engine, error) {
	c.AllowCommands = true
	c.OpenAPI = ""
	return runner.New(runner.Options{Settings: c, Steps: builtin.StandIns(c)})
}
