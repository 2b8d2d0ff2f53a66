package suite

import (
	"fmt"
	"regexp"
	"strings"
)

var profileName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

// DefaultReference names the connection of a launch that gives no name.
const DefaultReference = "unnamed-connection-default"

// NormalizeReference returns the one spelling of a connection's name: trimmed,
// in lower case, with "-" for each run of white space.
func NormalizeReference(reference string) string {
	return strings.Join(strings.Fields(strings.ToLower(reference)), "-")
}

// ValidProfile returns an error unless name can name a profile's folder.
func ValidProfile(name string) error {
	if len(name) > 64 || !profileName.MatchString(name) {
		return fmt.Errorf(`profile %q must be 1 to 64 letters, digits, ".", "_" or "-", starting with a letter or digit`, name)
	}
	return nil
}

func readConnections(file object) {
	references, profiles := map[string]string{}, map[string]string{}
	file.each("requiredConnections", "connection", func(o object) {
		o.unknownKeys(o.errorf)
		c := Connection{
			Reference: NormalizeReference(o.required("reference")),
			URL:       strings.TrimSpace(o.text("url")),
			Role:      o.text("role"),
			Profile:   o.filled("profile"),
			Auth:      readAuth(o),
			Line:      o.value.Line(),
		}
		force := o.get("forceNewInstance")
		c.NewInstance = force.Bool() || force.IsZero() && c.Profile == ""
		claim(references, o, "reference", c.Reference)
		if c.Profile != "" {
			if err := ValidProfile(c.Profile); err != nil {
				o.errorf(o.value.Get("profile"), "%v", err)
			}
			// Names that differ only in case are one folder on macOS and Windows.
			claim(profiles, o, "profile", strings.ToLower(c.Profile))
		}
		file.seq.Connections = append(file.seq.Connections, c)
	})
}
