package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// options are the command's flags. Paths are absolute, since runners start in other folders.
type options struct {
	bin       string
	modules   string
	browser   string
	source    string // this module's folder
	keep      string
	workloads []workload
	rounds    int
	serve     bool
	memory    bool
}

func parseOptions() (options, error) {
	var o options
	flag.StringVar(&o.bin, "bin", "../bin/seqtest", "the seqtest command")
	flag.StringVar(&o.modules, "playwright", "../bin/playwright/node_modules", "a node_modules folder with the packages of package.json")
	flag.StringVar(&o.browser, "browser", "chromium-headless-shell", "the browser of both runners")
	only := flag.String("only", strings.Join(workloadNames(), ","), "the workloads to run")
	flag.IntVar(&o.rounds, "rounds", 3, "alternating rounds; the median counts")
	flag.StringVar(&o.keep, "keep", "", "write the suites to this folder, and leave them")
	flag.BoolVar(&o.serve, "serve", false, "time nothing: print the commands, and serve the apps until interrupted")
	flag.BoolVar(&o.memory, "memory", false, "time nothing: follow the memory of seqtest and its browser over 500 app tests, on Linux")
	flag.Parse()

	if flag.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q: name workloads with -only", flag.Arg(0))
	}
	if o.rounds < 1 {
		return o, errors.New("-rounds must be at least 1")
	}
	var err error
	if o.workloads, err = choose(*only); err != nil {
		return o, err
	}
	if o.browser, err = exec.LookPath(o.browser); err != nil {
		return o, err
	}
	o.source = "."
	for _, path := range []*string{&o.bin, &o.modules, &o.browser, &o.source} {
		if *path, err = filepath.Abs(*path); err != nil {
			return o, err
		}
	}
	if _, err := os.Stat(filepath.Join(o.source, "gotest")); err != nil {
		return o, fmt.Errorf("the benchmark runs in its own folder, as with go run -C bench: %w", err)
	}
	if _, err := os.Stat(filepath.Join(o.modules, "@playwright", "test")); err != nil {
		return o, fmt.Errorf("-playwright names no folder with Playwright, which make bench installs: %w", err)
	}
	if o.keep != "" {
		o.keep, err = filepath.Abs(o.keep)
	}
	return o, err
}
