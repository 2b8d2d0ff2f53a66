package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	memoryTests = 500
	memoryGroup = 100
	// maxGrowth is the most that the last group's peak may be of the second's. The first includes the start.
	maxGrowth = 1.25
)

// A usage is a proportional set size, in MB.
type usage struct{ seqtest, browser int }

// followMemory prints the peaks in each group of tests, and fails if they grow.
func followMemory(ctx context.Context, o options, root string) error {
	w := workload{name: "memory", suite: boardSuite, start: startBoard, seqtest: commandRunners}
	w.suite.tests = memoryTests
	t, err := prepare(ctx, o, root, w)
	if err != nil {
		return err
	}
	defer t.app.stop()

	peaks, err := watchMemory(ctx, t.runners[1], o.bin, w.suite.writes)
	if err != nil {
		return err
	}
	for i, peak := range peaks {
		fmt.Printf("to test %d: seqtest %d MB, browser %d MB\n", (i+1)*memoryGroup, peak.seqtest, peak.browser)
	}
	second, last := peaks[1], peaks[len(peaks)-1]
	switch {
	case slices.ContainsFunc(peaks, func(u usage) bool { return u.seqtest == 0 || u.browser == 0 }):
		return errors.New("the memory could not be read in every group")
	case float64(last.seqtest+last.browser) > maxGrowth*float64(second.seqtest+second.browser):
		return errors.New("the memory grows")
	}
	return nil
}

// watchMemory tells how far the run has come by the writes that its app has seen.
func watchMemory(ctx context.Context, r runner, bin string, writesPerTest int) ([]usage, error) {
	ended := make(chan error, 1)
	go func() { ended <- r.command.run(ctx) }()
	peaks := make([]usage, memoryTests/memoryGroup)
	for writes := 0; ; {
		select {
		case err := <-ended:
			return peaks, err
		case <-time.After(500 * time.Millisecond):
		}
		more, _ := r.takeWrites() // the board's count cannot fail
		writes += more
		peak := &peaks[min(writes/writesPerTest/memoryGroup, len(peaks)-1)]
		now := usageBelow(strconv.Itoa(os.Getpid()), bin, childrenByParent())
		peak.seqtest = max(peak.seqtest, now.seqtest)
		peak.browser = max(peak.browser, now.browser)
	}
}

// usageBelow adds up a process's descendants. One that ends meanwhile counts as nothing.
func usageBelow(pid, bin string, children map[string][]string) (total usage) {
	for _, child := range children[pid] {
		below := usageBelow(child, bin, children)
		total.seqtest += below.seqtest
		total.browser += below.browser
		if program, _ := os.Readlink("/proc/" + child + "/exe"); program == bin {
			total.seqtest += pss(child)
		} else {
			total.browser += pss(child)
		}
	}
	return total
}

func childrenByParent() map[string][]string {
	children := map[string][]string{}
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		parent := strconv.Itoa(numberIn(dir+"/status", "PPid:"))
		children[parent] = append(children[parent], filepath.Base(dir))
	}
	return children
}

func pss(pid string) int { return numberIn("/proc/"+pid+"/smaps_rollup", "Pss:") / 1024 }

// numberIn returns the one that follows a key at the start of a line, or 0.
func numberIn(file, key string) (number int) {
	text, _ := os.ReadFile(file)
	_, after, _ := strings.Cut(string(text), "\n"+key)
	_, _ = fmt.Sscan(after, &number)
	return number
}
