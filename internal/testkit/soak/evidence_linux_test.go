package soak

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/reporters"
)

// failsByName leaves the variable "who" as evidence.
const failsByName = `assert "left": "{{var:who}}", "operator": "equals", "right": ""`

// evidenceIn returns the path and the text of the first sequence's variables, by a results file.
func (p project) evidenceIn(t *testing.T, results string) (path, text string) {
	t.Helper()
	all, err := reporters.ReadResults(filepath.Join(p.dir, results))
	require.NoError(t, err)
	require.Len(t, all.Sequences[0].Artifacts, 1)
	path = all.Sequences[0].Artifacts[0].Path
	data, err := os.ReadFile(filepath.Join(p.dir, path))
	require.NoError(t, err)
	return path, string(data)
}

func TestTwoCommandsKeepTheirOwnEvidence(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs the command built")
	}
	const usual = ".seqtest/artifacts/bad.run/variables.json"
	for name, order := range map[string]struct{ held, firstPath string }{
		"the first has failed": {"then", usual},
		"the first fails last": {"at-first", ".seqtest/artifacts/bad.run-2/variables.json"},
	} {
		t.Run(name, func(t *testing.T) {
			p, g := newProject(t), newGated(t)
			p.write(t, "bad", `"locks": ["turn"]`, failsByName)
			p.write(t, order.held, `"locks": ["turn"]`, gate("step"))
			start := func(who string, args ...string) *child {
				args = append([]string{"run", "--base-url", g.url, "--var", "who=" + who, "--results", who + ".json"}, args...)
				return p.launch(t, g.app, exec.CommandContext(t.Context(), binary, args...))
			}
			first := start("first-run", "--parallel", "1", "--html", "first.html")
			g.await(t, "step")
			require.Equal(t, 1, start("second-run", "bad").exitCode())
			close(g.open["step"])
			require.Equal(t, 1, first.exitCode())

			page, err := os.ReadFile(filepath.Join(p.dir, "first.html"))
			require.NoError(t, err)
			assert.Contains(t, string(page), order.firstPath)
			assert.NotContains(t, string(page), "second-run")
			_, text := p.evidenceIn(t, "second-run.json")
			assert.Contains(t, text, "second-run")

			require.Equal(t, 1, start("third-run", "bad").exitCode())
			path, _ := p.evidenceIn(t, "third-run.json")
			assert.Equal(t, usual, path)
			assert.NoDirExists(t, filepath.Join(p.dir, ".seqtest/artifacts/bad.run-2"))
		})
	}
}

func TestTwoCallsKeepTheirOwnEvidence(t *testing.T) {
	if _, ok := asUser(); ok {
		for _, who := range []string{"first-run", "second-run"} {
			seqtest.Run(t, seqtest.Options{Artifacts: "out", Results: who + ".json", Vars: map[string]string{"who": who}})
		}
		return
	}
	p := newProject(t)
	p.write(t, "bad", "", failsByName)
	for range 2 {
		require.Equal(t, 1, p.launch(t, newApp(t), userTest(t, t.Name())).exitCode())
		for who, folder := range map[string]string{"first-run": "out/bad.run", "second-run": "out/bad.run-2"} {
			path, text := p.evidenceIn(t, who+".json")
			assert.Equal(t, folder, filepath.Dir(path))
			assert.Contains(t, text, who)
		}
	}
}
