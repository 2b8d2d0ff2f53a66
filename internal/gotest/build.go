package gotest

import (
	"runtime/debug"
	"strings"
	"sync"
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
