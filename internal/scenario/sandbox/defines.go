package sandbox

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
)

// OnlyDefines reports whether all that source does is to define functions, so that none of their code runs.
func OnlyDefines(source string) bool {
	if !strings.Contains(source, "=>") && !strings.Contains(source, "function") || nesting(source) > maxNesting {
		return false
	}
	program, err := parse(source)
	if err != nil {
		program, err = parse("(" + source + "\n)") // a function with no name is only valid as an expression
	}
	if err != nil {
		return false
	}
	wrapper := program.Body[0].(*ast.ExpressionStatement).Expression.(*ast.FunctionLiteral) // as parse has checked
	statements := slices.DeleteFunc(wrapper.Body.List, isBlank)
	return len(statements) > 0 && !slices.ContainsFunc(statements, func(s ast.Statement) bool { return !isDefinition(s) })
}

// isBlank is true of a stray semicolon, and of a directive such as "use strict".
func isBlank(statement ast.Statement) bool {
	if s, ok := statement.(*ast.ExpressionStatement); ok {
		_, isText := s.Expression.(*ast.StringLiteral)
		return isText
	}
	_, isEmpty := statement.(*ast.EmptyStatement)
	return isEmpty
}

func isDefinition(statement ast.Statement) bool {
	bindsOther := func(b *ast.Binding) bool { return !isFunction(b.Initializer) }
	switch s := statement.(type) {
	case *ast.FunctionDeclaration:
		return true
	case *ast.ExpressionStatement:
		return isFunction(s.Expression)
	case *ast.ReturnStatement:
		return isFunction(s.Argument)
	case *ast.LexicalDeclaration:
		return !slices.ContainsFunc(s.List, bindsOther)
	case *ast.VariableStatement:
		return !slices.ContainsFunc(s.List, bindsOther)
	}
	return false
}

func isFunction(expression ast.Expression) bool {
	switch expression.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}
