package pagejs_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/clock"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/browser/watch"
)

func openPage(t *testing.T) *browser.Page {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	pool := browser.NewPool(browser.Config{Path: os.Getenv("SEQTEST_BROWSER")})
	t.Cleanup(pool.Close)
	instance, err := pool.NewInstance(t.Context(), browser.InstanceOptions{})
	require.NoError(t, err)
	page, err := instance.NewPage(t.Context())
	require.NoError(t, err)
	require.NoError(t, page.Goto(t.Context(), server.URL, "load"))
	return page
}

// inlineName matches where a script in a Go string reaches into the page script.
var inlineName = regexp.MustCompile(`\b(?:api|__seqtest)\??\.((?:\w+\??\.)*\w*)`)

// namesInGo returns where the browser layer's Go source names each page function:
// as a [pagejs.Func], which no other package can make, or in a string.
func namesInGo(t *testing.T) map[string]token.Position {
	names := map[string]token.Position{}
	files := token.NewFileSet()
	inspect := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl: // Func.String joins the prefix to names that are found as literals
			return node.Name.Name != "String" || filepath.Base(filepath.Dir(files.Position(node.Pos()).Filename)) != "pagejs"
		case *ast.CompositeLit:
			if kind, ok := node.Type.(*ast.Ident); ok && kind.Name == "Func" {
				literal, ok := node.Elts[0].(*ast.BasicLit)
				require.True(t, ok, `%s: write it as Func{"name"}`, files.Position(node.Pos()))
				names[strings.Trim(literal.Value, "\"`")] = files.Position(node.Pos())
			}
		case *ast.BasicLit:
			text, _ := strconv.Unquote(node.Value) // a number names nothing
			for _, match := range inlineName.FindAllStringSubmatch(text, -1) {
				require.Regexp(t, `\w$`, match[1], "%s: a name that is put together cannot be checked", files.Position(node.Pos()))
				names[strings.ReplaceAll(match[1], "?", "")] = files.Position(node.Pos())
			}
		}
		return true
	}
	require.NoError(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err == nil {
			ast.Inspect(file, inspect)
		}
		return err
	}))
	return names
}

func TestEachPageFunctionThatGoCallsExists(t *testing.T) {
	page := openPage(t)
	recording, err := watch.Start(t.Context(), page, watch.Options{}) // which adds api.recorder
	require.NoError(t, err)
	defer recording.Stop()

	names := namesInGo(t)
	for _, oneOfEachForm := range []string{"ready", "query", "peek", "recorder.show"} {
		require.Contains(t, names, oneOfEachForm, "the search is broken")
	}
	pageClock, err := clock.Of(t.Context(), page)
	require.NoError(t, err)
	require.NoError(t, pageClock.Pause(t.Context(), page)) // which adds api.clock
	objects := []string{"timers", "clock"}
	for name, position := range names {
		want := "function"
		if slices.Contains(objects, name) {
			want = "object"
		}
		var kind string
		require.NoError(t, page.Read(t.Context(), fmt.Sprintf("(api) => typeof api.%s", strings.ReplaceAll(name, ".", "?.")), &kind))
		assert.Equal(t, want, kind, "%s: the page script has no %s %q", position, want, name)
	}
}

func TestOnlyApiFailGivesABareMessage(t *testing.T) {
	top := openPage(t).Top()
	run := func(script string) error { return top.Run(t.Context(), script, nil) }

	assert.EqualError(t, run(`(api) => api.fail('no such option')`), "no such option")
	assert.EqualError(t, run(`async (api) => { await 0; api.fail('later'); }`), "later")
	assert.Equal(t, pagejs.ErrStale, run(`(api) => api.held('gone')`))

	var thrown *pagejs.ScriptError
	require.ErrorAs(t, run(`() => { throw 'SeqtestError: stale'; }`), &thrown)
	require.ErrorAs(t, run(`() => { throw new TypeError('wrong'); }`), &thrown)
	assert.Equal(t, "TypeError: wrong", thrown.Error())
}
