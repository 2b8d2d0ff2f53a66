package journal

import (
	"context"
	"fmt"
	"log/slog"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// Logger returns a logger whose records, of every level, go to the journal.
func (j *Journal) Logger() *slog.Logger { return slog.New(logHandler{journal: j}) }

type logHandler struct {
	journal *Journal
	group   string // the open groups, each followed by a dot
	attrs   []attr
}

// An attr is formatted when it is logged, since its value may change.
type attr struct{ key, value string }

func (h logHandler) Enabled(context.Context, slog.Level) bool {
	h.journal.mu.Lock()
	defer h.journal.mu.Unlock()
	return !h.journal.closed
}

func (h logHandler) WithGroup(name string) slog.Handler {
	if name != "" {
		h.group += name + "."
	}
	return h
}

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Clone(h.attrs)
	for _, a := range attrs {
		h.attrs = appendAttr(h.attrs, h.group, a)
	}
	return h
}

func (h logHandler) Handle(_ context.Context, r slog.Record) error {
	attrs := slices.Clone(h.attrs)
	for a := range r.Attrs {
		attrs = appendAttr(attrs, h.group, a)
	}
	kept := newRecord(r, attrs)
	j := h.journal.active()
	j.mu.Lock()
	defer j.mu.Unlock()
	j.add(&entry{record: kept})
	return nil
}

func appendAttr(attrs []attr, group string, a slog.Attr) []attr {
	value := a.Value.Resolve()
	switch {
	case value.Kind() == slog.KindGroup:
		if a.Key != "" {
			group += a.Key + "."
		}
		for _, member := range value.Group() {
			attrs = appendAttr(attrs, group, member)
		}
		return attrs
	case a.Key == "" && value.Any() == nil:
		return attrs
	}
	return append(attrs, attr{group + a.Key, formatValue(value)})
}

func formatValue(value slog.Value) string {
	switch v := value.Any().(type) {
	case string:
		return v
	case time.Time:
		return v.Format(time.RFC3339Nano)
	case []byte:
		if utf8.Valid(v) {
			return string(v)
		}
		return wording.Count(len(v), "byte")
	default:
		return fmt.Sprintf("%+v", v)
	}
}

// A record is one of the app's log.
type record struct {
	level   slog.Level
	message string
	attrs   []attr
	pc      uintptr
	stack   []frame // that it quotes, or else of the panic during which it was logged
}

// newRecord takes a stack out of the text that holds it, and clips the rest.
func newRecord(r slog.Record, attrs []attr) *record {
	kept := &record{level: r.Level, pc: r.PC}
	room := maxText
	keep := func(text string) string {
		text, stack := cutStack(text)
		if kept.stack == nil {
			kept.stack = stack
		}
		const least = 100 // so that one long value does not hide the others
		text = strings.Clone(wording.Clip(text, max(least, room/2)))
		room -= len(text)
		return text
	}
	kept.message = keep(r.Message)
	const maxAttrs = 50
	for _, a := range attrs[:min(len(attrs), maxAttrs)] {
		if value := keep(a.value); value != "" || a.value == "" {
			kept.attrs = append(kept.attrs, attr{a.key, value})
		}
	}
	if kept.stack == nil && r.Level >= slog.LevelWarn {
		kept.stack = panicUnderWay()
	}
	return kept
}

func (r *record) weight() weight {
	switch {
	case r.level >= slog.LevelError:
		return grave
	case r.level >= slog.LevelWarn:
		return suspect
	case r.level >= slog.LevelInfo:
		return routine
	}
	return trivial
}

func (r *record) event(secrets *secret.Masker) result.Event {
	levels := map[weight]string{trivial: levelDebug, routine: levelInfo, suspect: levelWarning, grave: levelError}
	words := []string{r.level.String(), wording.OneLine(secrets.Mask(r.message))}
	for _, a := range r.attrs {
		words = append(words, quote(secrets.Mask(a.key))+"="+quote(secrets.Mask(a.value)))
	}
	e := result.Event{Kind: result.EventLog, Level: levels[r.weight()], Text: strings.Join(words, " "), More: stackText(r.stack)}
	if at, _ := runtime.CallersFrames([]uintptr{r.pc}).Next(); at.File != "" {
		e.Source = fmt.Sprintf("%s:%d", path.Base(at.File), at.Line)
	}
	return e
}

func quote(text string) string {
	needs := func(c rune) bool { return c == ' ' || c == '=' || c == '"' || !unicode.IsPrint(c) }
	if text == "" || strings.ContainsFunc(text, needs) {
		return strconv.Quote(text)
	}
	return text
}
