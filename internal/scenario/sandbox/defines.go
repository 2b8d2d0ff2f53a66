package sandbox

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// OnlyDefines reports whether all that source does in a page is to define functions, and
// perhaps plain values beside them, so that none of their code runs.
func OnlyDefines(source string) bool { return (&survey{}).onlyDefines(source) }

// ScriptOnlyDefines is [OnlyDefines] for a script, where assigning a function does no more than to define it.
func ScriptOnlyDefines(source string) bool { return (&survey{isolated: true}).onlyDefines(source) }

// A survey goes through the code that lies outside of every function.
type survey struct {
	isolated bool     // no later code sees what it assigns
	defines  bool     // it has met a function
	names    []string // of the functions that it has met
}

// unparsed is the syntax that a page has and the parser lacks. Cut down to its group, each parses.
var unparsed = regexp.MustCompile(`\b(for)\s+await\b|\b(impor)t\b`)

func (s *survey) onlyDefines(source string) bool {
	mentions := func(word string) bool { return strings.Contains(source, word) }
	if !slices.ContainsFunc([]string{"=>", "function", "class", "async"}, mentions) || nesting(source) > maxNesting {
		return false
	}
	source = unparsed.ReplaceAllString(source, "$1$2")
	program, err := parse(source)
	if err != nil {
		program, err = parse("(" + source + "\n)") // a function with no name is only valid as an expression
	}
	if err != nil {
		return false
	}
	wrapper := program.Body[0].(*ast.ExpressionStatement).Expression.(*ast.FunctionLiteral) // as parse has checked
	statements := wrapper.Body.List
	if last := len(statements) - 1; last >= 0 && !s.isolated && isText(statements[last]) {
		return false // it is the result
	}
	return all(statements, s.isIdle) && s.defines
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// isText is true of a directive such as "use strict".
func isText(statement ast.Statement) bool {
	s, ok := statement.(*ast.ExpressionStatement)
	if ok {
		_, ok = s.Expression.(*ast.StringLiteral)
	}
	return ok
}

// isIdle reports whether a statement runs nothing, and has no result but a function.
func (s *survey) isIdle(statement ast.Statement) bool {
	binds := func(b *ast.Binding) bool { return s.binds(b.Target, b.Initializer) }
	switch st := statement.(type) {
	case *ast.EmptyStatement:
		return true
	case *ast.FunctionDeclaration:
		return s.binds(st.Function.Name, st.Function)
	case *ast.ClassDeclaration:
		return s.binds(st.Class.Name, st.Class)
	case *ast.LexicalDeclaration:
		return all(st.List, binds)
	case *ast.VariableStatement:
		return all(st.List, binds)
	case *ast.ReturnStatement:
		return s.isFunction(st.Argument)
	case *ast.ExpressionStatement:
		if set, ok := st.Expression.(*ast.AssignExpression); ok && s.isolated {
			return s.isFunction(set.Right) && s.binds(set.Left, set.Right)
		}
		return isText(st) || s.isFunction(st.Expression)
	}
	return false
}

// binds notes a name that is given to a function, and reports whether the value is inert.
func (s *survey) binds(target, value ast.Expression) bool {
	if name, ok := target.(*ast.Identifier); ok && s.isFunction(value) {
		s.names = append(s.names, name.Name.String())
	}
	return s.isInert(value)
}

func (s *survey) isFunction(expression ast.Expression) bool {
	switch e := expression.(type) {
	case *ast.Identifier:
		return slices.Contains(s.names, e.Name.String())
	case *ast.ClassLiteral:
		if slices.ContainsFunc(e.Body, s.runsAtOnce) {
			return false
		}
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
	default:
		return false
	}
	s.defines = true
	return true
}

func (s *survey) runsAtOnce(element ast.ClassElement) bool {
	if field, ok := element.(*ast.FieldDefinition); ok {
		return field.Static && !s.isInert(field.Initializer)
	}
	_, isBlock := element.(*ast.ClassStaticBlock)
	return isBlock
}

// isInert reports whether an expression only makes a value.
func (s *survey) isInert(expression ast.Expression) bool {
	inert := func(parts ...ast.Expression) bool { return all(parts, s.isInert) }
	switch e := expression.(type) {
	case nil, *ast.Identifier, *ast.NullLiteral, *ast.BooleanLiteral, *ast.NumberLiteral, *ast.StringLiteral, *ast.RegExpLiteral, *ast.PropertyShort:
		return true
	case *ast.TemplateLiteral:
		return e.Tag == nil && inert(e.Expressions...)
	case *ast.ArrayLiteral:
		return inert(e.Value...)
	case *ast.ObjectLiteral:
		return all(e.Value, func(p ast.Property) bool { return inert(p) })
	case *ast.PropertyKeyed:
		return inert(e.Key, e.Value)
	case *ast.SpreadElement:
		return inert(e.Expression)
	case *ast.DotExpression:
		return inert(e.Left)
	case *ast.BracketExpression:
		return inert(e.Left, e.Member)
	case *ast.OptionalChain:
		return inert(e.Expression)
	case *ast.Optional:
		return inert(e.Expression)
	case *ast.UnaryExpression:
		return !slices.Contains([]token.Token{token.DELETE, token.INCREMENT, token.DECREMENT}, e.Operator) && inert(e.Operand)
	case *ast.BinaryExpression:
		return inert(e.Left, e.Right)
	case *ast.ConditionalExpression:
		return inert(e.Test, e.Consequent, e.Alternate)
	case *ast.CallExpression:
		return s.makesValue(e.Callee, e.ArgumentList)
	case *ast.NewExpression:
		return s.makesValue(e.Callee, e.ArgumentList)
	}
	return s.isFunction(expression)
}

// makesValue reports whether a call is of a built-in such as Date.now, and hands it no function.
func (s *survey) makesValue(callee ast.Expression, args []ast.Expression) bool {
	if member, ok := callee.(*ast.DotExpression); ok {
		callee = member.Left
	}
	name, ok := callee.(*ast.Identifier)
	return ok && slices.Contains([]string{"Boolean", "Date", "JSON", "Map", "Math", "Number", "RegExp", "Set", "String", "URL"}, name.Name.String()) &&
		all(args, s.isInert) && !slices.ContainsFunc(args, s.isFunction)
}
