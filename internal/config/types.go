package config

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
)

// A Shard is part Index of Count. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Shard) UnmarshalText(text []byte) error {
	index, count, _ := strings.Cut(string(text), "/")
	i, indexErr := strconv.Atoi(index)
	n, countErr := strconv.Atoi(count)
	if indexErr != nil || countErr != nil || i < 1 || i > n {
		return fmt.Errorf("%q is not a shard such as 2/3: the first number runs from 1 to the second", text)
	}
	*s = Shard{i, n}
	return nil
}

// Wait returns how long the app has to become ready.
func (w *WebServer) Wait() (time.Duration, error) {
	text := w.Timeout.Text()
	if w.Timeout.Kind() == jsonv.Number {
		text += "ms"
	}
	return param.ParseDuration(text, true)
}

// Overlay merges pairs, key by key. The result is nil only if both are, since no variables are not the same as an empty set.
func Overlay(under, over map[string]string) map[string]string {
	if over == nil {
		return under
	}
	both := map[string]string{}
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}
