package recorder

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/param"
)

func TestREC4_REC5_GapsAndBursts(t *testing.T) {
	at := func(ms int, kind string, y float64) Event {
		return Event{Kind: kind, Time: time.UnixMilli(int64(ms)), At: &browser.Point{X: 1, Y: 2 + max(0, y)}, DeltaY: y}
	}
	events := []Event{at(0, "wheel", 10), at(100, "wheel", 20), at(350, "wheel", -5), at(9000, "wheel", -5), at(9100, "move", 1), at(9110, "move", 2)}
	type step struct {
		Delay  int
		Params struct{ Y, DeltaY int }
	}
	for how, want := range map[Conversion][][3]int{ // delay, y, deltaY
		{}:                                      {{0, 12, 30}, {250, 2, -5}, {1000, 2, -5}},
		{IncludeHovers: true}:                   {{0, 12, 30}, {250, 2, -5}, {1000, 2, -5}, {100, 4, 0}},
		{IncludeHovers: true, KeepBursts: true}: {{0, 12, 10}, {100, 22, 20}, {250, 2, -5}, {1000, 2, -5}, {100, 3, 0}, {10, 4, 0}},
	} {
		c := converter{Conversion: how}
		c.convert(events)
		var written []format.Command
		for _, s := range c.commands {
			written = append(written, s.Command())
		}
		doc := param.Encode(written)
		var steps []step
		require.NoError(t, doc.Decode(&steps))
		var got [][3]int
		for _, s := range steps {
			got = append(got, [3]int{s.Delay, s.Params.Y, s.Params.DeltaY})
		}
		assert.Equal(t, want, got, "%+v", how)
	}
}
