package network

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// Conditions are what a page's connection is made to be like. The zero value is the real one.
type Conditions struct {
	Offline          bool
	DownKbit, UpKbit float64 // per second, of 1024 bits
	LatencyMs        float64
}

// SetConditions holds for the page, its frames and its workers until it is called again.
func SetConditions(ctx context.Context, p *browser.Page, c Conditions) error {
	if err := LogRequests(ctx, p); err != nil { // conditions apply only where the Network domain is on
		return err
	}
	reqs, err := c.requests(ctx, p.Session())
	if err != nil {
		return err
	}
	return p.Enable(ctx, browser.Feature{Name: "conditions", Setup: func(*cdp.Session) []proto.Request {
		return append([]proto.Request{proto.NetworkEnable{}}, reqs...)
	}})
}

// A link is conditions in the protocol's words.
type link struct {
	Offline  bool    `json:"offline"`
	Latency  float64 `json:"latency"`
	Download float64 `json:"downloadThroughput"`
	Upload   float64 `json:"uploadThroughput"`
}

type linkRule struct {
	link
	URLPattern string `json:"urlPattern"` // empty for every request
}

// requests returns what sets the conditions in a session. It tries the first on s, to learn what the browser takes.
func (c Conditions) requests(ctx context.Context, s *cdp.Session) ([]proto.Request, error) {
	l := link{c.Offline, c.LatencyMs, bytesPerSecond(c.DownKbit), bytesPerSecond(c.UpKbit)}
	rules := []linkRule{}
	if c != (Conditions{}) {
		rules = append(rules, linkRule{link: l})
	}
	traffic := cdp.Command("Network.emulateNetworkConditionsByRule", map[string]any{
		"matchedNetworkConditions": rules, "emulateOfflineServiceWorker": c.Offline,
	})
	err := s.Call(ctx, traffic, nil)
	// An older browser lacks the command, or has a form of it whose rules cannot be offline.
	if _, refused := errors.AsType[*cdp.ProtocolError](err); refused {
		return []proto.Request{cdp.Command("Network.emulateNetworkConditions", l)}, nil
	}
	navigator := cdp.Command("Network.overrideNetworkState", l)
	return []proto.Request{traffic, navigator}, err
}

func bytesPerSecond(kbit float64) float64 {
	if kbit == 0 {
		return -1
	}
	return kbit * 1024 / 8
}

// SlowProcessor makes the scripts of the page and its frames take this many times as long.
func SlowProcessor(ctx context.Context, p *browser.Page, times int) error {
	return p.Enable(ctx, browser.Feature{Name: "processor", Setup: func(s *cdp.Session) []proto.Request {
		if !s.HasDocument() {
			return nil
		}
		return []proto.Request{proto.EmulationSetCPUThrottlingRate{Rate: float64(times)}}
	}})
}
