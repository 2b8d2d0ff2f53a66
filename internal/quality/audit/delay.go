package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/harness/tamper"
)

// canBeHeld reports whether a request is one that a page's behaviour waits for.
func canBeHeld(r *tamper.Request) bool {
	return r.FromPage && strings.HasPrefix(r.URL, "http") && slices.Contains([]string{"Document", "Script", "Fetch", "XHR"}, r.Kind)
}

// A route is a method and a path, in which * is any segment.
type route struct{ method, path string }

func (r route) fits(req *tamper.Request) bool {
	same := func(wanted, got string) bool { return wanted == "*" || wanted == got }
	return canBeHeld(req) && req.Method == r.method && slices.EqualFunc(strings.Split(r.path, "/"), segments(req.URL), same)
}

// A pick names one request alike in every run: the nth, from 1, that fits a route.
type pick struct {
	route
	nth int
}

func (p pick) String() string { return fmt.Sprintf("%s %s#%d", p.method, p.path, p.nth) }

func (p pick) words() string {
	if p.nth == 1 {
		return p.method + " " + p.path
	}
	return fmt.Sprintf("%s %s (request %d to it)", p.method, p.path, p.nth)
}

// matcher returns a function that is given each request of a run, and says which is the one.
func (p pick) matcher() func(*tamper.Request) bool {
	seen := 0
	return func(r *tamper.Request) bool {
		if !p.fits(r) {
			return false
		}
		seen++
		return seen == p.nth
	}
}

// A delay is what one timing trial does. Its text is all that is needed to repeat it.
type delay struct {
	held     pick
	length   time.Duration
	until    pick // if set, the hold ends early, once this has been answered
	slowdown int  // of the processor, if nothing is held
}

func (d delay) String() string {
	switch {
	case d.slowdown > 0:
		return fmt.Sprint("cpu ", d.slowdown)
	case d.until.nth > 0:
		return fmt.Sprintf("%s %v until %s", d.held, d.length, d.until)
	}
	return fmt.Sprintf("%s %v", d.held, d.length)
}

func (d delay) words() string {
	switch {
	case d.slowdown > 0:
		return fmt.Sprintf("the page's processor is %d times slower", d.slowdown)
	case d.until.nth > 0:
		return fmt.Sprintf("%s is held back until %s has been answered, for at most %v", d.held.words(), d.until.words(), d.length)
	}
	return fmt.Sprintf("%s is held back for %v", d.held.words(), d.length)
}

var delayText = regexp.MustCompile(`^(?:cpu ([1-9]\d?)|(\S+) (/\S*)#([1-9]\d{0,5}) (\S+)(?: until (\S+) (/\S*)#([1-9]\d{0,5}))?)$`)

func parseDelay(text string) (delay, error) {
	problem := fmt.Errorf("%q is not a timing trial: copy one from a rerun line, such as 'GET /api/notes#1 1s' or 'cpu 4'", text)
	m := delayText.FindStringSubmatch(text)
	if m == nil {
		return delay{}, problem
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // none is 0
		return n
	}
	if m[1] != "" {
		return delay{slowdown: number(m[1])}, nil
	}
	length, err := time.ParseDuration(m[5])
	if err != nil || length <= 0 {
		return delay{}, problem
	}
	return delay{held: pick{route{m[2], m[3]}, number(m[4])}, length: length, until: pick{route{m[6], m[7]}, number(m[8])}}, nil
}
