package cli

import (
	"net/url"
	"strings"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/result"
)

// rerun returns a function that gives the command to run one sequence again,
// with the flags that bear on how it runs.
func (s *optionSet) rerun(command string) func(*result.Sequence) string {
	var flags strings.Builder
	for _, o := range config.Table() {
		if o.Group != "engine" && o.Group != "run" {
			continue
		}
		for _, text := range s.given[o.Flag] {
			flags.WriteString(" --" + o.Flag)
			if o.Value != "" {
				flags.WriteString(" " + gotest.ShellQuote(withoutSecrets(&o, text)))
			} else if text != "true" {
				flags.WriteString("=" + text)
			}
		}
	}
	return func(seq *result.Sequence) string {
		path := gotest.ID(seq.Path, seq.Case)
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		return command + " " + gotest.ShellQuote(path) + flags.String()
	}
}

// withoutSecrets leaves out of a flag's value what may be a password or a token.
func withoutSecrets(o *config.Option, text string) string {
	switch o.Value {
	case "KEY=VALUE":
		if key, _, ok := strings.Cut(text, "="); ok && !strings.HasPrefix(key, "{") {
			return key + "=..."
		}
		return "..."
	case "URL":
		if u, err := url.Parse(text); err == nil && (u.User != nil || u.RawQuery != "") {
			return u.Scheme + "://" + u.Host + "/..."
		}
	}
	return text
}
