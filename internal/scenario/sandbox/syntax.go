package sandbox

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

const (
	sourceName = "script"
	// maxSource also keeps the parser, which recurses, within a Go stack.
	maxSource = 128 << 10
	// maxNesting bounds the parser's time, which can double with each level of parentheses.
	maxNesting = 10
)

var errTooLong = fmt.Errorf("the script is longer than the limit of %d KiB", maxSource>>10)

// CheckSyntax finds most of what [Compile] does, without starting a process.
func CheckSyntax(source string) error {
	if len(source) <= maxSource && nesting(source) > maxNesting {
		return nil // left for a worker, which can be stopped
	}
	_, err := parse(source)
	return err
}

// nesting returns roughly how deep parentheses go.
func nesting(source string) (deepest int) {
	depth := 0
	for _, c := range source {
		if c == '(' {
			depth++
		} else if c == ')' && depth > 0 {
			depth--
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

// parse wraps source in a function, keeping its line numbers.
func parse(source string) (*ast.Program, error) {
	if len(source) > maxSource {
		return nil, errTooLong
	}
	// A source map comment would make the parser read a file.
	program, err := parser.ParseFile(nil, sourceName, "(async function () {"+source+"\n})", 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		if line := list[0].File.Position(list[0].Offset).Line; line <= strings.Count(source, "\n")+1 {
			return nil, fmt.Errorf("line %d: syntax error: %s", line, list[0].Message)
		}
		return nil, fmt.Errorf("line %d: syntax error: the script ends too soon, or its brackets do not match", strings.Count(source, "\n")+1)
	} else if err != nil {
		return nil, err
	}
	if only, ok := program.Body[0].(*ast.ExpressionStatement); ok && len(program.Body) == 1 {
		if _, ok := only.Expression.(*ast.FunctionLiteral); ok {
			return program, nil
		}
	}
	return nil, errors.New(`syntax error: the script has a "}" that closes nothing`)
}
