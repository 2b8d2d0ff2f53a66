package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
)

// A runner is one way to run a suite.
type runner struct {
	name       string
	command    command
	takeWrites func() (int, error) // that its app saw since the last call
	warmUp     bool                // it runs once, untimed, before the rounds
}

func playwrightRunner(dir string, a *app) runner {
	return runner{
		name:       "Playwright",
		command:    command{dir: dir, args: []string{"node", "node_modules/@playwright/test/cli.js", "test"}},
		takeWrites: a.takeWrites,
	}
}

// commandRunners gives the seqtest command.
func commandRunners(_ context.Context, o options, dir string, a *app) ([]runner, error) {
	run := command{
		dir:  dir,
		env:  []string{"SEQTEST_BROWSER=" + o.browser},
		args: []string{o.bin, "run", "--base-url", a.url},
	}
	return []runner{{name: "seqtest", command: run, takeWrites: a.takeWrites}}, nil
}

// goTestRunners gives go test, which links the test each time, and the test's binary alone, also with a Setup.
// The test serves the app itself, and leaves the count of its writes in a file.
func goTestRunners(ctx context.Context, o options, dir string, _ *app) ([]runner, error) {
	inPackage := func(args ...string) command {
		return command{
			dir:  filepath.Join(o.source, "gotest"),
			env:  []string{"SEQTEST_BROWSER=" + o.browser, "BENCH_SUITE=" + dir},
			args: args,
		}
	}
	takeWrites := func() (int, error) { return takeCount(filepath.Join(dir, "writes.txt")) }

	binary := filepath.Join(dir, "gotest.test")
	if err := inPackage("go", "test", "-c", "-o", binary).run(ctx); err != nil {
		return nil, err
	}
	return []runner{
		{name: "go test", command: inPackage("go", "test", "-count=1", "-run=TestHandler"), takeWrites: takeWrites, warmUp: true},
		{name: "test binary", command: inPackage(binary, "-test.run=TestHandler"), takeWrites: takeWrites},
		{name: "with Setup", command: inPackage(binary, "-test.run=TestSetup"), takeWrites: takeWrites},
		{name: "ReusePorts", command: inPackage(binary, "-test.run=TestReusePorts"), takeWrites: takeWrites},
	}, nil
}

// takeCount reads a number from a file and removes the file, so that no later run is credited with it.
func takeCount(path string) (int, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	if err := os.Remove(path); err != nil {
		return 0, err
	}
	return strconv.Atoi(string(data))
}
