package devserver

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSRV1_URLSplitAcrossWrites(t *testing.T) {
	var o output
	s := o.newStream(io.Discard)
	fmt.Fprint(s, "docs at https://example.test:8443/\r\nup at http://[::]:51")
	assert.Empty(t, o.ports())
	fmt.Fprint(s, "73/")
	assert.Equal(t, []int{5173}, o.ports())
	assert.Equal(t, []string{"docs at https://example.test:8443/", "up at http://[::]:5173/"}, o.tail(keptLines))
}

func TestOutputIsBoundedAndSurvivesItsLog(t *testing.T) {
	reader, closedLog := io.Pipe()
	reader.Close()
	var o output
	_, err := fmt.Fprint(o.newStream(closedLog), strings.Repeat("x", 1<<20)+"\nnext\n")
	assert.NoError(t, err)
	assert.Equal(t, []string{
		"seqtest: the log file ends here: " + io.ErrClosedPipe.Error(), strings.Repeat("x", maxLineBytes) + "…", "next",
	}, o.tail(keptLines))
}
