// Package gitea_test runs contract sequences against Gitea, with the OpenAPI document that it serves.
// "make gitea" runs it. Gitea refuses to run as root.
package gitea_test

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

const password = "only-for-this-test"

func TestGitea(t *testing.T) {
	address := startGitea(t)

	t.Run("the sequences pass, and need each allowance", func(t *testing.T) {
		suite, output := run(t, address)
		t.Log(output)
		require.Equal(t, result.ExitPass, suite.ExitCode())
		assert.Len(t, suite.Sequences, 20)
		found := suite.OpenAPI[0]
		assert.Empty(t, found.Undocumented)
		assert.Empty(t, found.Unchecked)
		settings, err := textfile.ReadCommentedFile("seqtest.jsonc")
		require.NoError(t, err)
		settings.Get("allow").EachString(func(entry string) {
			var known format.KnownMismatch
			require.NoError(t, known.UnmarshalText([]byte(entry)))
			assert.True(t, slices.ContainsFunc(found.Allowed, known.Match), "nothing needs %q", entry)
		})
	})

	t.Run("a field of another type is caught", func(t *testing.T) {
		suite, output := run(t, quoteIssueNumbers(t, address), "issues")
		t.Log(output)
		assert.Equal(t, result.ExitFail, suite.ExitCode())
		assert.Equal(t, []string{"POST /repos/{owner}/{repo}/issues 201 body.number is string"}, suite.OpenAPI[0].Mismatches)
	})

	t.Run("what the document adds to the start", func(t *testing.T) {
		var with, without []time.Duration
		for range 11 {
			with = append(with, timed(t, address, "server"))
			without = append(without, timed(t, address, "server", "--openapi="))
		}
		slices.Sort(with)
		slices.Sort(without)
		t.Logf("medians: %v with the document, %v without", with[len(with)/2], without[len(without)/2])
	})
}

func command(t *testing.T, address string, args ...string) *exec.Cmd {
	settings, err := filepath.Abs("seqtest.jsonc")
	require.NoError(t, err)
	args = append([]string{"run", "--config", settings, "--base-url", address}, args...)
	cmd := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("SEQTEST"), "seqtest"), args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "GITEA_LOGIN="+base64.StdEncoding.EncodeToString([]byte("ada:"+password)))
	return cmd
}

func run(t *testing.T, address string, names ...string) (*result.Suite, string) {
	cmd := command(t, address, append(names, "--results", "results.json")...)
	output, runErr := cmd.CombinedOutput()
	suite, err := reporters.ReadResults(filepath.Join(cmd.Dir, "results.json"))
	require.NoError(t, err, "%v: %s", runErr, output)
	require.Len(t, suite.OpenAPI, 1, "%s", output)
	return suite, string(output)
}

func timed(t *testing.T, address string, args ...string) time.Duration {
	cmd := command(t, address, args...)
	began := time.Now()
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return time.Since(began)
}

// quoteIssueNumbers starts a proxy that turns the number of each issue into a string.
func quoteIssueNumbers(t *testing.T, address string) string {
	target, err := url.Parse(address)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(resp *http.Response) error {
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		if strings.Contains(resp.Request.URL.Path, "/issues") {
			body = regexp.MustCompile(`"number":(\d+)`).ReplaceAll(body, []byte(`"number":"$1"`))
		}
		resp.Body = io.NopCloser(bytes.NewReader(body))
		resp.Header.Del("Content-Length")
		return err
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}

const settings = `WORK_PATH = %s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
DOMAIN = 127.0.0.1
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

// startGitea returns the address of a new Gitea, whose admin is ada.
func startGitea(t *testing.T) string {
	dir, port := t.TempDir(), runtest.FreePort(t)
	file := filepath.Join(dir, "app.ini")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, settings, dir, port), 0o600))
	gitea := func(args ...string) *exec.Cmd {
		cmd := exec.Command(cmp.Or(os.Getenv("GITEA"), "gitea"), append([]string{"--config", file, "--work-path", dir}, args...)...)
		cmd.Env = append(os.Environ(), "HOME="+dir)
		cmd.Stderr = os.Stderr
		return cmd
	}
	require.NoError(t, gitea("migrate").Run(), "put gitea on the PATH, or name it in GITEA")
	require.NoError(t, gitea("admin", "user", "create", "--admin", "--username", "ada", "--password", password, "--email", "ada@example.org").Run())
	web := gitea("web")
	require.NoError(t, web.Start())
	t.Cleanup(func() {
		assert.NoError(t, web.Process.Kill())
		_ = web.Wait() // which says that it was killed
	})
	address := "http://127.0.0.1:" + port
	require.Eventually(t, func() bool {
		resp, err := http.Get(address + "/api/healthz")
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	}, runtest.Patience, 50*time.Millisecond)
	return address
}
