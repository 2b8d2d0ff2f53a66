//go:build unix

package cdp

import (
	"os"
	"strings"
	"testing"
	"time"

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
	w := Pipe(to, from)
	w.(*pipeWire).timeout = 100 * time.Millisecond // a real pipe is beyond synctest's clock
	defer w.Close()
	root := Open(w, func(*Session, *Event) {})
	err = root.CallAll(t.Context(), proto.RuntimeEvaluate{Expression: strings.Repeat("0", 2<<20)}, proto.RuntimeEnable{})
	require.ErrorIs(t, err, ErrBrowserGone)
}
