package gobody

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// A fate is what a line of source does with the result of a call.
type fate int

const (
	kept fate = iota
	discarded
	returned
)

// isDiscarded reports whether the user's code throws away what its innermost call into seqtest gave,
// following it up through the functions that do nothing but return it. Source that cannot be read accuses nobody.
func isDiscarded(frames []runtime.Frame) bool {
	for i := slices.IndexFunc(frames, isUsers); i > 0 && i < len(frames); i++ {
		callee := frames[i-1].Function
		if result := fateAt(frames[i], callee[strings.LastIndex(callee, ".")+1:]); result != returned {
			return result == discarded
		}
	}
	return false
}

// sources holds a *source for each file that has been parsed.
var sources sync.Map

type source struct {
	positions *token.FileSet
	file      *ast.File
}

func parse(name string) *source {
	if known, ok := sources.Load(name); ok {
		return known.(*source)
	}
	s := &source{positions: token.NewFileSet()}
	s.file, _ = parser.ParseFile(s.positions, shorten(name), nil, parser.SkipObjectResolution) // it is nil if it cannot be read
	sources.Store(name, s)
	return s
}

// fateAt says what becomes of the result of the call to a function of this name on the frame's line.
func fateAt(frame runtime.Frame, name string) (result fate) {
	s := parse(frame.File)
	if s.file == nil {
		return kept
	}
	isTheCall := func(expressions ...ast.Expr) bool {
		if len(expressions) != 1 {
			return false
		}
		call, ok := expressions[0].(*ast.CallExpr)
		return ok && s.positions.Position(call.Lparen).Line == frame.Line && calls(call, name)
	}
	ast.Inspect(s.file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ExprStmt:
			if isTheCall(node.X) {
				result = discarded
			}
		case *ast.AssignStmt:
			if blank, ok := node.Lhs[0].(*ast.Ident); ok && blank.Name == "_" && isTheCall(node.Rhs...) {
				result = discarded
			}
		case *ast.FuncDecl:
			if isTheCall(onlyReturns(node.Body)...) {
				result = returned
			}
		case *ast.FuncLit:
			if isTheCall(onlyReturns(node.Body)...) {
				result = returned
			}
		}
		return result == kept
	})
	return result
}

func onlyReturns(body *ast.BlockStmt) []ast.Expr {
	if body == nil || len(body.List) != 1 {
		return nil
	}
	if only, ok := body.List[0].(*ast.ReturnStmt); ok {
		return only.Results
	}
	return nil
}

var literalName = regexp.MustCompile(`^(func)?\d+$`)

func calls(call *ast.CallExpr, name string) bool {
	switch fun := call.Fun.(type) {
	case *ast.SelectorExpr:
		return fun.Sel.Name == name
	case *ast.Ident:
		return fun.Name == name || literalName.MatchString(name) // a function literal is called by a variable's name
	}
	return false
}
