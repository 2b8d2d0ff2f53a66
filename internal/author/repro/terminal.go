package repro

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/seqtest/seqtest/internal/author/issues"
	"github.com/seqtest/seqtest/internal/fault"
)

// OnTerminal returns an Ask that prompts on out and reads in, which the caller knows to be a terminal.
func OnTerminal(in io.Reader, out io.Writer) Ask {
	lines := bufio.NewReader(in)
	return func(ctx context.Context, issue issues.Issue) (answer Answer, err error) {
		for word := ""; word != "n" && word != "no" && !answer.Fixed; {
			_, _ = fmt.Fprintf(out, "Is %s %d, %q, fixed? [y/n] ", issue.Type, issue.ID, issue.Title)
			if word, err = ReadLine(ctx, lines); err != nil {
				return Answer{}, noAnswer(err)
			}
			word = strings.ToLower(word)
			answer.Fixed = word == "y" || word == "yes"
		}
		_, _ = fmt.Fprint(out, "Comment (optional): ")
		if answer.Comment, err = ReadLine(ctx, lines); err != nil {
			return Answer{}, noAnswer(err)
		}
		return answer, nil
	}
}

// ReadLine returns a line, trimmed. If ctx ends first, the reader must not be used again.
func ReadLine(ctx context.Context, lines *bufio.Reader) (string, error) {
	type read struct {
		line string
		err  error
	}
	done := make(chan read, 1)
	go func() {
		line, err := lines.ReadString('\n')
		done <- read{line, err}
	}()
	select {
	case r := <-done:
		return strings.TrimSpace(r.line), r.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func noAnswer(cause error) error {
	return fault.Coded("ISSUES_RESOLVE_CANCELLED", "the question ended with no answer, so the issue is unchanged: %w", cause)
}
