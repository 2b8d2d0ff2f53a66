package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// A command is a process to run, or to print for a person to run.
type command struct {
	dir  string
	env  []string // added to this process's
	args []string
}

// run shows the command's output only if it fails.
func (c command) run(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Dir = c.dir
	cmd.Env = append(cmd.Environ(), c.env...)
	// Interrupt before killing, so that a runner can close its browser.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	out, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return fmt.Errorf("%v: %w\n%s", c, err, out)
	}
	return nil
}

// String gives the command as a line for a POSIX shell.
func (c command) String() string {
	words := []string{"cd", quote(c.dir), "&&"}
	for _, variable := range c.env {
		name, value, _ := strings.Cut(variable, "=")
		words = append(words, name+"="+quote(value))
	}
	for _, arg := range c.args {
		words = append(words, quote(arg))
	}
	return "(" + strings.Join(words, " ") + ")"
}

var plainWord = regexp.MustCompile(`^[\w@=:./-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
