package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// TestConformance has the checker in testdata/conformance judge the built command.
func TestConformance(t *testing.T) {
	runtest.NeedsBrowser(t)
	// It runs from a copy, since reading the cases is what tells the test cache of them.
	checker := t.TempDir()
	require.NoError(t, os.CopyFS(checker, os.DirFS(filepath.Join("..", "..", "testdata", "conformance"))))

	bin := filepath.Join(t.TempDir(), "seqtest.exe")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, ".").CombinedOutput()
	require.NoError(t, err, "%s", out)
	out, err = exec.CommandContext(t.Context(), "go", "run", "-C", checker, ".", "-bin", bin).CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Regexp(t, `[1-9]\d*/\d+ as expected, 0 false passes`, string(out))
	t.Logf("%s", out)
}
