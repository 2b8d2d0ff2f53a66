//go:build soak

package soak

import (
	"crypto/rand"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestScaleMaskingACookieThatChanges(t *testing.T) {
	a := newApp(t)
	a.HandleFunc("/rolling", func(w http.ResponseWriter, _ *http.Request) {
		// The values start alike, as signed tokens do.
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "eyJhbGciOiJIUzI1NiJ9." + rand.Text()})
		_, _ = io.WriteString(w, strings.Repeat("some text ", 100))
	})
	assertLinear(t, 500, func(size int) cost {
		p := newProject(t)
		p.write(t, "rolling", "", slices.Repeat([]string{`request "url": "/rolling", "expectStatus": 200`}, size)...)
		run := p.run(t, a)
		require.Zero(t, run.exitCode(), &run.output)
		return run.cost()
	})
}
