package fingerprint

import (
	"path/filepath"

	"github.com/seqtest/seqtest/internal/contract"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/runner"
)

// AddSettings adds the OpenAPI document, and the keys of the settings file that say what passes.
// The others say where the app is and how to reach it, or how to run, and may differ between shards.
func (s Set) AddSettings(engine *runner.Engine) {
	o := engine.Options()
	c := o.Settings
	documents, _ := contract.Open(c.OpenAPI, o.OpenAPI) // the engine has opened it
	files, _ := documents.Files()
	for _, file := range files {
		s.AddFile("the OpenAPI file "+NameIn(filepath.Dir(c.OpenAPI), file), file)
	}
	if c.File == "" {
		return
	}
	settings, _ := textfile.ReadCommentedFile(c.File) // likewise
	for _, key := range []string{
		"rules", "vars", "args", "requireVars", "strict", "requireSockets", "failOnFlaky", "allow", "clickValidation", "replay",
		"expectTimeout", "stepTimeout", "totalTimeout",
	} {
		if value := settings.Get(key); !value.IsZero() {
			s.AddText(`the setting "`+key+`"`, value.String())
		}
	}
}
