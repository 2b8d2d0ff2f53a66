package network

import (
	"context"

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
	bytesPerSecond := func(kbit float64) float64 {
		if kbit == 0 {
			return -1
		}
		return kbit * 1024 / 8
	}
	emulate := proto.NetworkEmulateNetworkConditions{
		Offline: c.Offline, Latency: c.LatencyMs, DownloadThroughput: bytesPerSecond(c.DownKbit), UploadThroughput: bytesPerSecond(c.UpKbit),
	}
	return p.Enable(ctx, browser.Feature{Name: "conditions", Setup: func(*cdp.Session) []proto.Request {
		return []proto.Request{proto.NetworkEnable{}, emulate}
	}})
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
