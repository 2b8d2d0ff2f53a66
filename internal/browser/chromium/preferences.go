package chromium

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

// Preferences turn off what has no flag. Each has its value by its path.
type preferences map[string]jsonv.Value

// privatePreferences keep the browser from fetching a dictionary, and from asking Google about a password that is typed.
func privatePreferences() preferences {
	return preferences{
		"browser.enable_spellchecking":            jsonv.NewBool(false),
		"spellcheck.dictionaries":                 jsonv.NewArray(),
		"spellcheck.dictionary":                   jsonv.NewString(""),
		"profile.password_manager_leak_detection": jsonv.NewBool(false),
	}
}

// quietPreferences turn off the bubbles of passwords, autofill, translation and downloads.
func quietPreferences() preferences {
	off := jsonv.NewBool(false)
	return preferences{
		"credentials_enable_service":           off,
		"credentials_enable_autosignin":        off,
		"profile.password_manager_enabled":     off,
		"autofill.profile_enabled":             off,
		"autofill.credit_card_enabled":         off,
		"translate.enabled":                    off,
		"download_bubble.partial_view_enabled": off,
	}
}

// setPreferences prepares a browser folder. One that has been used keeps its own, but for the private ones.
func setPreferences(dataDir string, headed bool) error {
	file := filepath.Join(dataDir, "Default", "Preferences")
	wanted := privatePreferences()
	data, err := os.ReadFile(file)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return err
	}
	if isNew && headed {
		maps.Copy(wanted, quietPreferences())
	}
	all, err := jsonv.Parse(string(data))
	if err != nil { // the browser too starts afresh from what it cannot read
		all = jsonv.NewObject()
	}
	for path, value := range wanted {
		all = withPath(all, path, value)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(file, []byte(all.String()))
}

func withPath(object jsonv.Value, path string, value jsonv.Value) jsonv.Value {
	if object.Kind() != jsonv.Object {
		object = jsonv.NewObject()
	}
	key, rest, nested := strings.Cut(path, ".")
	if nested {
		value = withPath(object.Get(key), rest, value)
	}
	return object.With(key, value)
}
