package seqtest_test

import (
	"fmt"
	"go/format"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

// TestOptionsIsCurrent holds options.go to the table of options, from which it is generated.
func TestOptionsIsCurrent(t *testing.T) {
	const file = "options.go"
	current, err := format.Source([]byte(optionsHead + optionFields() + "}\n"))
	require.NoError(t, err)
	if os.Getenv("UPDATE_GOLDEN") != "" {
		require.NoError(t, atomicfile.Write(file, current))
		return
	}
	committed, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, string(current), string(committed), "run make generate")
}

const optionsHead = `// Code generated from internal/config by make generate. DO NOT EDIT.

package seqtest

import (
	"net/http"
	"testing"
	"time"
)

// Options say what [Run] runs, and how. The zero value runs the folder
// "sequences" against the URLs that its files name. A field that is zero leaves
// the choice to seqtest.json, and then to the default.
type Options struct {
	// Handler is the app. It is served on a loopback port, which becomes the base
	// URL. A panic in it fails the sequence whose request caused it.
	Handler http.Handler

	// Setup is called in each sequence's subtest before its first step, and again
	// before each retry or repeat. Sequences run at the same time, so it must not
	// call t.Parallel, t.Setenv or t.Chdir. If it fails or skips t, the steps do not run.
	Setup func(t *testing.T, env *Env)

	// Steps adds tools written in Go, by name.
	Steps map[string]StepFunc

	// ReusePorts lets a sequence have the port of one that has ended, so that the
	// browser need not compile the app's scripts again. [Run] does that anyway where
	// there is only a Handler. Setup, steps in Go and [Test] are given the address,
	// so set this only if no Go code sends to it after its sequence has ended, be it
	// a clean-up or the app itself: such a request would reach the next sequence's app.
	// A page's never does.
	ReusePorts bool

	// OpenAPI has every exchange with the app's API checked against its OpenAPI
	// document. It comes from the package github.com/seqtest/seqtest/openapi.
	OpenAPI OpenAPI
`

func optionFields() string {
	var b strings.Builder
	for _, o := range config.Table() {
		if o.Field == "" {
			continue
		}
		typ := o.Type.String()
		if strings.HasPrefix(typ, "config.") { // it is read from text
			typ = "string"
		}
		fmt.Fprintf(&b, "\n%s%s %s\n", comment(o.Help()+" "+o.GoDoc), o.Field, typ)
	}
	return b.String()
}

func comment(text string) (lines string) {
	const width = 80
	line := "//"
	for _, word := range strings.Fields(text) {
		if len(line)+len(word) >= width {
			lines += line + "\n"
			line = "//"
		}
		line += " " + word
	}
	return lines + line + "\n"
}
