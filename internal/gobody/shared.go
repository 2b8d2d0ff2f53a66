package gobody

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// ShareState reports whether two runs of a test at once could meet in a variable: one of the
// functions assigns to a variable from outside it, or they both use one. It reads their
// source, not that of what they call, and says yes if it cannot.
func ShareState(setup, body any) bool {
	ofSetup, known := outsideOf(setup)
	ofBody, alsoKnown := outsideOf(body)
	if !known || !alsoKnown || ofSetup.changes || ofBody.changes {
		return true
	}
	return slices.ContainsFunc(ofSetup.variables, func(declared token.Position) bool { return slices.Contains(ofBody.variables, declared) })
}

// An outside is what a function does to the variables that it does not declare.
type outside struct {
	variables []token.Position // where those of its file that it uses are declared
	changes   bool
}

func outsideOf(fn any) (found outside, known bool) {
	positions, node := sourceOf(fn)
	if node == nil {
		return found, false
	}
	isOutside := func(name *ast.Ident) bool {
		return name.Name != "_" && (name.Obj == nil || name.Obj.Pos() < node.Pos() || name.Obj.Pos() >= node.End())
	}
	var targets []ast.Expr
	locks := false
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if n.Obj != nil && n.Obj.Kind == ast.Var && isOutside(n) {
				found.variables = append(found.variables, positions.Position(n.Obj.Pos()))
			}
		case *ast.AssignStmt:
			targets = append(targets, n.Lhs...)
		case *ast.IncDecStmt:
			targets = append(targets, n.X)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				targets = append(targets, n.X)
			}
		case *ast.SelectorExpr:
			locks = locks || n.Sel.Name == "Lock"
			found.changes = found.changes || n.Sel.Name == "Setenv" || n.Sel.Name == "Chdir"
		}
		return true
	})
	for _, target := range targets {
		if name := rootOf(target); name != nil && isOutside(name) && !locks {
			found.changes = true
		}
	}
	return found, true
}

// rootOf returns the x of x.a[1].b, or nil.
func rootOf(e ast.Expr) *ast.Ident {
	for {
		switch inner := e.(type) {
		case *ast.Ident:
			return inner
		case *ast.SelectorExpr:
			e = inner.X
		case *ast.IndexExpr:
			e = inner.X
		case *ast.StarExpr:
			e = inner.X
		case *ast.ParenExpr:
			e = inner.X
		default:
			return nil
		}
	}
}

// sourceOf returns the one function that has fn's name, or is a literal on its line, or else nil. A method value has no source.
func sourceOf(fn any) (*token.FileSet, ast.Node) {
	pc := reflect.ValueOf(fn).Pointer()
	code := runtime.FuncForPC(pc)
	if code == nil {
		return nil, nil
	}
	name, line := code.FileLine(pc)
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, shorten(name), nil, 0)
	if err != nil {
		return nil, nil
	}
	var found []ast.Node
	ast.Inspect(file, func(n ast.Node) bool {
		_, isLiteral := n.(*ast.FuncLit)
		declared, _ := n.(*ast.FuncDecl)
		isNamed := declared != nil && strings.HasSuffix(code.Name(), "."+declared.Name.Name)
		if isNamed || isLiteral && positions.Position(n.Pos()).Line == line {
			found = append(found, n)
		}
		return true
	})
	if len(found) != 1 {
		return nil, nil
	}
	return positions, found[0]
}
