package builtin

import (
	"context"
	"fmt"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/step"
)

func navigateSteps() []step.Def {
	history := func(delta int) func(context.Context, step.Host, *browser.Page, none) (any, error) {
		return func(ctx context.Context, h step.Host, page *browser.Page, _ none) (any, error) {
			return settledLoad(ctx, h, page, func() error { return page.Go(ctx, delta) })
		}
	}
	return actions(step.Navigates,
		step.OnPage("navigate", "goto", "Loads a URL. Any HTTP status passes; a network error fails.", runGoto).With(step.Loads),
		step.OnPage("navigate", "reload", "Loads the page again.", runReload),
		step.OnPage("navigate", "back", "Goes back in the history; fails if there is no earlier page.", history(-1)),
		step.OnPage("navigate", "forward", "Goes forward in the history; fails if there is no later page.", history(1)),
		step.OnPage("navigate", "info", "Reads the URL and title.", func(ctx context.Context, _ step.Host, page *browser.Page, _ none) (any, error) {
			return page.Location(ctx)
		}),
	)
}

// none is for a step without parameters.
type none struct{}

type loadParams struct {
	WaitUntil string `json:"waitUntil" default:"load" enum:"load,domcontentloaded,networkidle0,networkidle2" doc:"What counts as loaded; networkidleN is at most N open requests for 500 ms."`
}

type gotoParams struct {
	URL string `json:"url" role:"url" required:"true" doc:"Absolute, or relative to the base URL or else startUrl."`
	loadParams
}

func runGoto(ctx context.Context, h step.Host, page *browser.Page, p gotoParams) (any, error) {
	if err := h.Navigate(ctx, page, p.URL, p.WaitUntil); err != nil {
		return nil, err
	}
	return page.LastLocation(), nil
}

type reloadParams struct {
	loadParams
	IgnoreCache bool        `json:"ignoreCache" doc:"Clear the HTTP cache first."`
	Timeout     step.Millis `json:"timeout" default:"30000" min:"1" doc:"How long the load may take, in ms."`
}

func runReload(ctx context.Context, h step.Host, page *browser.Page, p reloadParams) (any, error) {
	return settledLoad(ctx, h, page, func() error {
		limit := p.Timeout.Duration()
		ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the page did not load within %v", limit))
		defer cancel()
		return network.Reload(ctx, page, p.WaitUntil, p.IgnoreCache)
	})
}

func settledLoad(ctx context.Context, h step.Host, page *browser.Page, load func() error) (any, error) {
	if err := load(); err != nil {
		return nil, err
	}
	if err := page.SettleLoad(ctx, h.Settings().SettleTimeout); err != nil {
		return nil, err
	}
	return page.LastLocation(), nil
}
