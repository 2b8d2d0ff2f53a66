package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/result"
)

// An exitError ends the command with its code. Any other error is a usage
// error, exit 2, unless it is an infrastructure fault, exit 3.
type exitError struct {
	code int
	err  error // nil if all has been said
}

func (e *exitError) Error() string { return fmt.Sprintf("exit status %d", e.code) }

// exitCode ends the command with a code, result.ExitPass included, and prints nothing.
func exitCode(code int) error { return exitWith(code, nil) }

// exitWith prints err, if it is not nil, and ends the command with a code.
func exitWith(code int, err error) error { return &exitError{code, err} }

// printError prints err with its evidence, and returns the exit code that it calls for.
func printError(stderr io.Writer, err error) int {
	code := result.ExitUsage
	if exit, ok := errors.AsType[*exitError](err); ok {
		code, err = exit.code, exit.err
	} else if err == nil {
		code = result.ExitPass
	} else if fault.KindOf(err) == fault.Infrastructure {
		code = result.ExitInfrastructure
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "seqtest:", explain(err))
	}
	return code
}

func explain(err error) string {
	return (&result.Failure{Message: err.Error(), Details: fault.From(err).Details}).String()
}
