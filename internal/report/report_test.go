package report_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/report"
	"github.com/seqtest/seqtest/result"
)

func TestNamesInAPathStayOneFileName(t *testing.T) {
	assert.Equal(t, "out/example.com-shop.TestApp-ünï.xml", report.Expand("out/{pkg}.{test}.xml", "example.com/shop", "TestApp/ünï"))
}

func TestARerunSparesTheReportOfAFullRun(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("TestApp.xml", nil, 0o600))
	c := &config.Config{JUnit: "{test}.xml", HTML: "new.html"}
	outcome := &result.Suite{Sequences: []result.Sequence{{Path: "shop/pay.json"}}}

	full := report.New(c, "shop", "TestApp", nil)
	assert.Empty(t, full.SpareFull("^TestApp$", "TestApp", outcome))
	assert.Equal(t, "TestApp.xml", full.JUnit)

	rerun := report.New(c, "shop", "TestApp", nil)
	assert.Equal(t, []string{"TestApp.xml holds another run's report and is kept; this run's is TestApp.rerun-shop-pay.xml"},
		rerun.SpareFull("^TestApp$/^shop$/^pay$", "TestApp", outcome))
	assert.Equal(t, []string{"TestApp.rerun-shop-pay.xml", "new.html"}, []string{rerun.JUnit, rerun.HTML})
}
