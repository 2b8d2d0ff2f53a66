package seqtest_test

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

var examples = map[string]func(){
	"Run":             ExampleRun,
	"Test":            ExampleTest,
	"Options":         ExampleOptions,
	"Env":             ExampleEnv,
	"StepFunc":        ExampleStepFunc,
	"Sequence":        ExampleSequence,
	"Emulation":       ExampleEmulation,
	"Geolocation":     ExampleGeolocation,
	"OpenAPI":         ExampleOpenAPI,
	"Allow":           ExampleAllow,
	"Session":         ExampleSession,
	"Session_Retry":   ExampleSession_Retry,
	"Args":            ExampleArgs,
	"Value":           ExampleValue,
	"Locator":         ExampleLocator,
	"ClickOptions":    ExampleClickOptions,
	"Dialog":          ExampleDialog,
	"Download":        ExampleDownload,
	"Expectation":     ExampleExpectation,
	"PageExpectation": ExamplePageExpectation,
	"Route":           ExampleRoute,
	"Response":        ExampleResponse,
	"Request":         ExampleRequest,
	"Part":            ExamplePart,
	"Event":           ExampleEvent,
}

func TestExamples(test *testing.T) {
	runtest.NeedsBrowser(test)
	keepNoArtifacts(test)
	for name, example := range examples {
		test.Run(name, func(own *testing.T) {
			t = own
			example()
		})
	}
}

func keepNoArtifacts(t *testing.T) { t.Setenv("SEQTEST_ARTIFACTS", t.TempDir()) }

func parseRoot(t *testing.T) (*token.FileSet, []*ast.File) {
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(positions, name, nil, parser.ParseComments)
		require.NoError(t, err)
		files = append(files, file)
	}
	return positions, files
}

// API-4
func TestEachTypeHasAnExampleThatRuns(t *testing.T) {
	positions, files := parseRoot(t)
	var written []string
	for _, example := range doc.Examples(files...) {
		written = append(written, example.Name)
	}
	assert.ElementsMatch(t, written, slices.Collect(maps.Keys(examples)))

	api, err := doc.NewFromFiles(positions, files, module)
	require.NoError(t, err)
	require.NotEmpty(t, api.Types)
	for _, typ := range api.Types {
		assert.NotEmpty(t, typ.Examples, typ.Name)
	}
}

// API-4
func TestNoSignatureNamesAnInternalType(t *testing.T) {
	positions, files := parseRoot(t)
	internal := map[string]bool{}
	for _, file := range files {
		for _, imported := range file.Imports {
			if importPath := strings.Trim(imported.Path.Value, `"`); strings.Contains(importPath, "/internal/") {
				internal[path.Base(importPath)] = true
			}
		}
	}
	api, err := doc.NewFromFiles(positions, files, module) // which leaves out bodies, and what is not exported
	require.NoError(t, err)
	var declarations []ast.Node
	funcs := api.Funcs
	for _, typ := range api.Types {
		declarations = append(declarations, typ.Decl)
		funcs = slices.Concat(funcs, typ.Funcs, typ.Methods)
	}
	for _, f := range funcs {
		declarations = append(declarations, f.Decl)
	}
	require.NotEmpty(t, internal)
	require.NotEmpty(t, declarations)
	for _, declaration := range declarations {
		for node := range ast.Preorder(declaration) {
			if qualified, ok := node.(*ast.SelectorExpr); ok {
				assert.False(t, internal[qualified.X.(*ast.Ident).Name], positions.Position(node.Pos()).String())
			}
		}
	}
}
