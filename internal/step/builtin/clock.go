package builtin

import (
	"context"
	"fmt"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/clock"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

func clockSteps() []step.Def {
	return []step.Def{
		step.OnPage("clock", "set", "Sets the page's date, which runs on unless paused.", runSetClock).With(step.Prepares).
			Summarized(func(params jsonv.Value) string { return "clock set " + params.Get("time").Text() }),
		step.OnPage("clock", "advance", "Skips ahead, firing the timers that fall due.", runAdvanceClock).
			Summarized(func(params jsonv.Value) string { return "clock advance " + params.Get("ms").Text() + " ms" }),
		step.OnPage("clock", "pause", "Stops the date and the timers.", runPauseClock).With(step.Prepares),
		step.OnPage("clock", "resume", "Lets them run on.", runResumeClock),
	}
}

// A moment is a parameter that gives a date and a time, with its zone.
type moment struct {
	Text string
	time time.Time
}

func (m *moment) UnmarshalText(text []byte) (err error) {
	m.Text = string(text)
	if m.time, err = time.Parse(time.RFC3339, m.Text); err != nil {
		return fmt.Errorf("%q is not an RFC 3339 time, such as 2031-05-01T10:00:00Z", text)
	}
	return nil
}

type setClockParams struct {
	Time moment `json:"time" required:"true" doc:"Such as 2031-05-01T10:00:00Z."`
}

type advanceClockParams struct {
	Ms step.Millis `json:"ms" required:"true" min:"1" doc:"How far."`
}

// changeClock changes the page's clock until the run ends, and gives the date that it then shows.
func changeClock(ctx context.Context, h step.Host, page *browser.Page, change func(*clock.Clock) error) (any, error) {
	c, err := clock.Of(ctx, page)
	if err != nil {
		return nil, err
	}
	h.Cleanup(c.Reset)
	if err := change(c); err != nil {
		return nil, err
	}
	return struct {
		Time time.Time `json:"time"`
	}{c.Now()}, nil
}

func runSetClock(ctx context.Context, h step.Host, page *browser.Page, p setClockParams) (any, error) {
	return changeClock(ctx, h, page, func(c *clock.Clock) error { return c.Set(ctx, page, p.Time.time) })
}

func runAdvanceClock(ctx context.Context, h step.Host, page *browser.Page, p advanceClockParams) (any, error) {
	return changeClock(ctx, h, page, func(c *clock.Clock) error {
		return c.Advance(ctx, page, p.Ms.Duration(), h.Settings().SettleTimeout)
	})
}

func runPauseClock(ctx context.Context, h step.Host, page *browser.Page, _ struct{}) (any, error) {
	return changeClock(ctx, h, page, func(c *clock.Clock) error { return c.Pause(ctx, page) })
}

func runResumeClock(ctx context.Context, h step.Host, page *browser.Page, _ struct{}) (any, error) {
	return changeClock(ctx, h, page, func(c *clock.Clock) error { return c.Resume(ctx, page) })
}
