//go:build soak

package soak

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// tableOf returns a page with so many rows. With a shadow root anywhere in it, all CSS is matched by the page script.
func tableOf(rows int, withShadow bool) string {
	var page strings.Builder
	if withShadow {
		page.WriteString("<div><template shadowrootmode=open>A component</template></div>")
	}
	page.WriteString("<fieldset><legend>Orders</legend><table aria-label=Orders>")
	for i := range rows {
		fmt.Fprintf(&page, "<tr><th>row %d<td><button>Edit %d</button>", i, i)
	}
	page.WriteString("<tr class=last><th>total<td><button>Pay</button></table></fieldset>")
	return page.String()
}

func TestScaleSelectors(t *testing.T) {
	const (
		repeats = 3
		noise   = 25 * time.Millisecond // what a step may take on any page
	)
	selectors := []string{
		`table:has-text("row 1") button`,
		`table:has(th:text-is("total")) button`,
		`table:has(.last) button:has-text("Pay")`,
		`button:is(table:has-text("total") *)`,
		`tr:has-text("row 0") ~ tr`,
		`tr:not(tr:has-text("none") ~ tr)`,
		`tr:has(+ tr:has-text("total"))`,
		`tr:has(~ .last)`,
		`tr:nth-last-child(odd) button:has-text("Pay")`,
		`tr >> table:has-text("total") button`,
		`tr >> ~ tr:has-text("total")`,
		`role=table[name="Orders"] >> role=row >> role=button[name="Pay"]`,
		`role=rowheader[name="total"]`,
		`tr >> text=Pay`,
	}
	env := runtest.New(t, runner.Options{})
	for _, withShadow := range []bool{false, true} {
		for _, selector := range selectors {
			t.Run(fmt.Sprintf("%s, shadow root: %v", selector, withShadow), func(t *testing.T) {
				check := `assert "condition": "present", "timeoutMs": 60000, "selector": ` + strconv.Quote(selector)
				assertLinear(t, 500, func(rows int) cost {
					c := runtest.Case{Page: tableOf(rows, withShadow), Fields: `"rules": 2`}
					for range repeats {
						c.Steps = append(c.Steps, check)
					}
					steps := env.Run(t, c).Steps
					require.Len(t, steps, repeats)
					quickest := time.Hour
					for _, step := range steps {
						quickest = min(quickest, step.DurationMs.Duration())
					}
					return cost{time: max(quickest, noise)}
				})
			})
		}
	}
}
