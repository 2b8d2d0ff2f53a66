//go:build unix

package browser

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"
)

func TestABrowserThatStopsReadingHangsNoCall(t *testing.T) {
	t.Parallel()
	unread, to, err := os.Pipe()
	require.NoError(t, err)
	defer unread.Close()
	from, silent, err := os.Pipe()
	require.NoError(t, err)
	defer silent.Close()
	w := &pipeWire{to: to, from: from, reader: bufio.NewReader(from)}
	defer w.Close()
	root := newConn(w, func(*session, *event) {}).root
	err = root.callAll(t.Context(), proto.RuntimeEvaluate{Expression: strings.Repeat("0", 2<<20)}, proto.RuntimeEnable{})
	require.ErrorIs(t, err, errBrowserGone)
}
