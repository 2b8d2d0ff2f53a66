package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A suite is the same tests written twice: as sequences and as a Playwright spec.
type suite struct {
	tests  int
	writes int // that one test causes
	tag    string
	steps  func(i int) []step
	spec   string // the function of one Playwright test, with i in scope

	// If these are set, the tests share one sign-in.
	signInSteps []step
	signInSpec  string // statements, with page in scope
}

const testsFile = `import {test, expect} from '@playwright/test';

for (let i = 0; i < %d; i++) test('t' + i, %s);
`

const signInFile = `import {test, expect} from '@playwright/test';

test('sign in', async ({page}) => {%s
  await page.context().storageState({path: 'state.json'});
});
`

// Playwright gets one worker per core, its fastest setting on two cores.
const configFile = `export default {
  fullyParallel: true, workers: '100%%', reporter: 'dot',
  use: {baseURL: %q, launchOptions: {executablePath: %q, args: ['--disable-quic']}},
  projects: [%s
  ],
};
`

const plainProjects = `
    {name: 'tests', testMatch: 'tests.spec.mjs'},`

const signedInProjects = `
    {name: 'setup', testMatch: 'sign-in.setup.mjs'},
    {name: 'tests', testMatch: 'tests.spec.mjs', dependencies: ['setup'], use: {storageState: 'state.json'}},`

func (s suite) signsIn() bool { return s.signInSteps != nil }

// writeSequences writes seqtest's side of the suite to dir.
func (s suite) writeSequences(dir string) error {
	for i := range s.tests {
		name := fmt.Sprint("t", i)
		sequence := object{"name": name, "rules": 2, "tags": []string{s.tag}, "commands": s.steps(i)}
		if s.signsIn() {
			sequence["auth"] = "sign-in"
		}
		if err := writeJSON(filepath.Join(dir, "sequences", name+".json"), sequence); err != nil {
			return err
		}
	}
	if !s.signsIn() {
		return nil
	}
	signIn := object{"name": "sign-in", "rules": 2, "commands": s.signInSteps}
	return writeJSON(filepath.Join(dir, "sequences", "_helpers", "sign-in.json"), signIn)
}

// writeSpecs writes Playwright's side of the suite to dir.
func (s suite) writeSpecs(o options, dir, appURL string) error {
	files := map[string][]byte{"tests.spec.mjs": fmt.Appendf(nil, testsFile, s.tests, s.spec)}
	projects := plainProjects
	if s.signsIn() {
		projects = signedInProjects
		files["sign-in.setup.mjs"] = fmt.Appendf(nil, signInFile, s.signInSpec)
	}
	files["playwright.config.mjs"] = fmt.Appendf(nil, configFile, appURL, o.browser, projects)
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}

	// A kept folder has the link already.
	link := filepath.Join(dir, "node_modules")
	if err := os.Remove(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Symlink(o.modules, link)
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
