package config

import (
	"net/url"
	"strings"
)

// BearsOnRerun reports whether a command that runs one sequence again needs the option.
func (o *Option) BearsOnRerun() bool {
	return o.Group == "engine" || o.Group == "run" || o.Name == "isolation" || o.Name == "count"
}

// RerunVariable returns the text of the option's variable, if such a command should carry it.
// It leaves to the environment what may be a secret, and the places that are one machine's own.
func (o *Option) RerunVariable(getenv func(string) string) string {
	if o.Variable == "" || !o.BearsOnRerun() || o.Name == "browser" || o.Name == "connect" || o.Name == "artifacts" {
		return ""
	}
	if text := getenv(o.Variable); o.WithoutSecrets(text) == text {
		return text
	}
	return ""
}

// WithoutSecrets leaves out of the option's text what may be a password or a token.
func (o *Option) WithoutSecrets(text string) string {
	switch o.Value {
	case "KEY=VALUE":
		if key, _, ok := strings.Cut(text, "="); ok && !strings.HasPrefix(key, "{") {
			return key + "=..."
		}
		return "..."
	case "URL", "DOCUMENT":
		if u, err := url.Parse(text); err == nil && u.Host != "" && (u.User != nil || u.RawQuery != "") {
			return u.Scheme + "://" + u.Host + "/..."
		} else if err == nil && u.RawQuery != "" {
			return u.Path + "?..."
		}
	}
	return text
}
