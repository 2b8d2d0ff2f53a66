package chromium

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// quietFlags keep bars and prompts off a page that a person sees. A headless browser refuses permissions too.
var quietFlags = []string{"--test-type", "--disable-infobars", "--deny-permission-prompts", "--hide-crash-restore-bubble"}

// quietPreferences turn off the bubbles that have no flag: those of passwords, autofill, translation and downloads.
const quietPreferences = `{
	"credentials_enable_service": false,
	"credentials_enable_autosignin": false,
	"profile": {"password_manager_enabled": false, "password_manager_leak_detection": false},
	"autofill": {"profile_enabled": false, "credit_card_enabled": false},
	"translate": {"enabled": false},
	"download_bubble": {"partial_view_enabled": false}
}`

// silenceBubbles gives a new browser folder its preferences. One that has been used keeps its own.
func silenceBubbles(dataDir string) error {
	file := filepath.Join(dataDir, "Default", "Preferences")
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(quietPreferences), 0o600)
}
