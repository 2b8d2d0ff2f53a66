package cli

import (
	"os"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

// rerun returns a function that gives the command to run one sequence again,
// with the flags that bear on how it runs.
func (s *optionSet) rerun(command string) func(*result.Sequence) string {
	var flags []string
	for _, o := range config.Table() {
		if o.BearsOnRerun() {
			flags = append(flags, s.rerunFlags(&o)...)
		}
	}
	return func(seq *result.Sequence) string {
		return command + " " + gotest.CommandLine(append(selecting(command, seq), flags...)...)
	}
}

// rerunFlags gives a variable as its flag too, since no way to set one works in every shell.
func (s *optionSet) rerunFlags(o *config.Option) (words []string) {
	texts := s.given[o.Flag]
	if text := o.RerunVariable(os.Getenv); len(texts) == 0 && text != "" && s.takes[o.Flag] {
		texts = []string{text}
	}
	for _, text := range texts {
		switch on, _ := strconv.ParseBool(text); {
		case o.Value != "":
			words = append(words, "--"+o.Flag, o.WithoutSecrets(text))
		case on:
			words = append(words, "--"+o.Flag)
		default:
			words = append(words, "--"+o.Flag+"=false")
		}
	}
	return words
}

// selecting returns the arguments that select one sequence. A pattern can spell any name in a way that every shell reads.
func selecting(command string, seq *result.Sequence) []string {
	path := gotest.ID(seq.Path, seq.Case)
	switch {
	case !gotest.Portable(path) && strings.HasSuffix(command, " run"):
		return []string{"--test.run", gotest.RunPattern(reporters.Parent + "/" + gotest.CaseName(seq.Path, seq.Case))}
	case strings.HasPrefix(path, "-"):
		return []string{"./" + path}
	}
	return []string{path}
}
