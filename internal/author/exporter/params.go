package exporter

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// params holds the parameters of navigate, input, wait and assert.
type params struct {
	Action, ConnectionReason, Selector string
	Strict                             bool
	TimeoutMs                          int

	URL, WaitUntil string
	IgnoreCache    bool
	Timeout        int

	X, Y                               *float64
	From, To                           *point
	Text                               *string
	Checked                            *bool
	Key, Button, Direction, ToSelector string
	Modifiers                          []string
	Value, Files                       jsonv.Value
	Append, Force, HandleModals        bool
	ClickCount, Count, Steps, Delay    int
	DurationMs                         int
	DeltaX, DeltaY, Distance           float64
	ScaleFactor                        float64
	Popup                              string
	Dialog, Download, Response         jsonv.Value
	DetectChanges                      *bool
	SettleTimeout                      int
	DismissStrategy                    string
	AllowConsoleErrors                 []string

	SelectorGone, Expression string
	Ms, PollIntervalMs       int

	Condition, Operator, Attribute, Message string
	Left, Right                             jsonv.Value
}

type point struct{ X, Y float64 }

func (p point) String() string { return fmt.Sprintf("{ x: %v, y: %v }", p.X, p.Y) }

// at returns x and y, if both are given.
func (p params) at() *point {
	if p.X == nil || p.Y == nil {
		return nil
	}
	return &point{*p.X, *p.Y}
}

// readParams refuses a parameter that it does not know, which may be a check.
func (g *generator) readParams(raw jsonv.Value) (p params, err error) {
	marked, err := g.tokens.mark(raw)
	if err != nil {
		return p, err
	}
	decoder := json.NewDecoder(strings.NewReader(marked.String()))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&p)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return p, fmt.Errorf("its parameter %s has the wrong type", mistyped.Field)
	}
	if err != nil {
		return p, fmt.Errorf("it has an %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return p, nil
}

func missing(names string) error { return errors.New("it needs " + names) }
