package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Duration is written with its unit, such as 30s, and is not negative.
type Duration time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a duration such as 500ms, 30s or 5m", text)
	}
	*d = Duration(parsed)
	return nil
}

// A Limit is a Duration above zero.
type Limit time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Limit) UnmarshalText(text []byte) error {
	if err := (*Duration)(l).UnmarshalText(text); err != nil || *l > 0 {
		return err
	}
	return errors.New("a time limit must be above zero")
}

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
	var limit Limit
	err := limit.UnmarshalText([]byte(text))
	return time.Duration(limit), err
}
