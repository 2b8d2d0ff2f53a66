//go:build soak

package seqtest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
)

// TestScaleGoBesideFiles times the same steps as files and as Go tests, in alternating rounds, one at a time and in parallel.
func TestScaleGoBesideFiles(t *testing.T) {
	const tests, rounds = 20, 7
	pay, err := os.ReadFile("testdata/shop/sequences/cart/pay.json")
	require.NoError(t, err)
	opts := seqtest.Options{Handler: shop, Dir: t.TempDir()}
	for i := range tests {
		named := strings.Replace(string(pay), `"pay"`, fmt.Sprintf(`"pay%d"`, i), 1)
		require.NoError(t, os.WriteFile(filepath.Join(opts.Dir, fmt.Sprint(i, ".json")), []byte(named), 0o600))
	}
	payInGo := func(s *seqtest.Session) {
		s.Goto("/cart")
		s.Find("label=Email").Fill("ada@example.org")
		s.Find(`role=button[name="Pay"]`).Click()
		s.Find("text=Thank you").Expect().Visible()
	}
	timed := func(name string, f func(*testing.T)) time.Duration {
		began := time.Now()
		require.True(t, t.Run(name, f))
		return time.Since(began)
	}
	seqtest.Test(t, opts, payInGo) // starts the browser

	for _, parallel := range []bool{false, true} {
		var files, inGo []time.Duration
		for range rounds {
			files = append(files, timed("files", func(t *testing.T) {
				own := opts
				if !parallel {
					own.Parallel = 1
				}
				seqtest.Run(t, own)
			}))
			inGo = append(inGo, timed("go", func(t *testing.T) {
				for range tests {
					t.Run("pay", func(t *testing.T) {
						if parallel {
							t.Parallel()
						}
						seqtest.Test(t, opts, payInGo)
					})
				}
			}))
		}
		file, code := slices.Sorted(slices.Values(files))[rounds/2], slices.Sorted(slices.Values(inGo))[rounds/2]
		t.Logf("median of %d tests, parallel %v: files %v, Go %v, ratio %.2f", tests, parallel, file, code, code.Seconds()/file.Seconds())
	}
}
