package cdp_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// stillUsed gives the reason for each use of what the protocol has deprecated.
var stillUsed = map[string]string{
	"network/throttle.go: Network.emulateNetworkConditions":                   "sent only to a browser that refuses its successor",
	"usage/usage.go: Network.emulateNetworkConditions":                        "likewise",
	"debug/debugger.go: Debugger.breakpointResolved":                          "heard beside its successor, which older browsers and Node lack",
	"cdp/contexts.go: Runtime.executionContextDestroyed.executionContextId":   "read only where its successor is missing",
	"debug/debugger.go: Runtime.executionContextDestroyed.executionContextId": "not a use: the field is that of Debugger.scriptParsed",
	"debug/debugger.go: Runtime.addBinding.executionContextId":                "likewise",
	"network/throttle.go: Network.emulateNetworkConditionsByRule.offline":     "not a use: the field is that of a rule",
	"storage/cookies.go: Network.setCookie.success":                           "taken as true where it is missing",
	"capture/screenshot.go: Page.getLayoutMetrics.visualViewport":             "nothing else gives the layout's exact zoom; where it is missing, a dense screen's picture is withheld",
	"emulation/hints.go: Emulation.UserAgentMetadata.fullVersion":             "nothing else sets a page's uaFullVersion",
}

// An item is a command, an event or a type of the protocol, or a field of one.
type item struct {
	Name, ID                        string
	Deprecated                      bool
	Parameters, Returns, Properties []item
}

type domain struct {
	Domain                  string
	Deprecated              bool
	Commands, Events, Types []item
}

// A source is what one Go file says that may be of the protocol. All but texts is in lower case.
type source struct {
	texts  map[string]bool // its string literals
	types  map[string]bool // rod's types that it names, and as "type.field" the fields that it sets in them
	fields map[string]bool // the fields of its structs, and as "outer.inner" those of the structs within
}

func readSource(t *testing.T, path string) source {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	require.NoError(t, err)
	s := source{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.BasicLit:
			s.texts[strings.Trim(n.Value, "\"`")] = true
		case *ast.SelectorExpr:
			s.types[rodType(n)] = true
		case *ast.CompositeLit:
			for _, element := range n.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					s.types[rodType(n.Type)+"."+lowerName(pair.Key)] = true
				}
			}
		case *ast.StructType:
			s.addFields("", n)
		}
	}
	return s
}

func (s source) addFields(prefix string, of *ast.StructType) {
	for _, field := range of.Fields.List {
		for _, name := range field.Names {
			s.fields[prefix+lowerName(name)] = true
			if inner, ok := field.Type.(*ast.StructType); ok {
				s.addFields(lowerName(name)+".", inner)
			}
		}
	}
}

func lowerName(e ast.Expr) string {
	if name, ok := e.(*ast.Ident); ok {
		return strings.ToLower(name.Name)
	}
	return ""
}

func rodType(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok && lowerName(selector.X) == "proto" {
		return lowerName(selector.Sel)
	}
	return ""
}

// deprecatedIn returns what the source uses of a domain's deprecated items and fields.
func (s source) deprecatedIn(d domain) (found []string) {
	for _, i := range slices.Concat(d.Commands, d.Events, d.Types) {
		own := i.Name + i.ID
		name := d.Domain + "." + own
		inRod := strings.ToLower(d.Domain + own)
		named := s.texts[name] || s.types[inRod]
		if named && (i.Deprecated || d.Deprecated) {
			found = append(found, name)
		}
		for _, field := range slices.Concat(i.Parameters, i.Returns, i.Properties) {
			key := strings.ToLower(field.Name)
			sent := s.types[inRod+"."+key] || s.texts[name] && s.texts[field.Name]
			read := named && s.fields[key] || s.fields[strings.ToLower(own)+"."+key]
			if field.Deprecated && (sent || read) {
				found = append(found, name+"."+field.Name)
			}
		}
	}
	return found
}

func TestNothingThatTheBrowserHasDeprecatedIsReliedOn(t *testing.T) {
	answer, err := http.Get(runtest.StartBrowser(t, "about:blank") + "/json/protocol")
	require.NoError(t, err)
	defer answer.Body.Close()
	var protocol struct{ Domains []domain }
	require.NoError(t, json.NewDecoder(answer.Body).Decode(&protocol))

	var uses []string
	require.NoError(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			s := readSource(t, path)
			for _, d := range protocol.Domains {
				for _, name := range s.deprecatedIn(d) {
					uses = append(uses, strings.TrimPrefix(filepath.ToSlash(path), "../")+": "+name)
				}
			}
		}
		return err
	}))
	require.NotEmpty(t, uses, "not even the known uses were found")
	assert.Empty(t, slices.DeleteFunc(uses, func(use string) bool { return stillUsed[use] != "" }))
}
