package gotest

import (
	"flag"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

var build = sync.OnceValue(func() *debug.BuildInfo {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return &debug.BuildInfo{}
	}
	return info
})

// Package returns the import path of the package under test, or "".
func Package() string {
	path, isTest := strings.CutSuffix(build().Path, ".test")
	if !isTest || path == "command-line-arguments" {
		return ""
	}
	return path
}

// Module returns the path of that package's module, or "".
func Module() string { return build().Main.Path }

// BuildFlags returns the flags of go test that chose which files are in this binary, and what checks it makes.
// It leaves out -ldflags, which may hold secrets.
func BuildFlags() (words []string) {
	for _, setting := range build().Settings {
		switch setting.Key {
		case "-tags":
			words = append(words, setting.Key, setting.Value)
		case "-race", "-msan", "-asan":
			words = append(words, setting.Key)
		}
	}
	return words
}

// OwnFlags returns the flags that were given and that the tests themselves define.
// A text may be a secret, so it is shown as "...".
func OwnFlags(flags *flag.FlagSet) (words []string) {
	flags.Visit(func(f *flag.Flag) {
		if strings.HasPrefix(f.Name, "test.") {
			return
		}
		value := "..."
		if getter, ok := f.Value.(flag.Getter); ok {
			switch getter.Get().(type) {
			case bool, int, int64, uint, uint64, float64, time.Duration:
				value = f.Value.String()
			}
		}
		words = append(words, "-"+f.Name+"="+value)
	})
	return words
}
