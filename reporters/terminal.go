package reporters

import (
	"io"
	"os"

	"golang.org/x/term"

	variable "github.com/seqtest/seqtest/internal/sys/toggle"
)

const (
	red    = "\x1b[31m"
	green  = "\x1b[32m"
	yellow = "\x1b[33m"
	faint  = "\x1b[2m"
	reset  = "\x1b[0m"

	eraseLine = "\r\x1b[K"
	// A progress line that wrapped could not be erased.
	wrapOff = "\x1b[?7l"
	wrapOn  = "\x1b[?7h"
)

// A Terminal says what the text report may do besides printing lines.
type Terminal struct {
	Color bool
	Live  bool // keep a progress line below the report
}

// DetectTerminal says what suits w, given the environment (usually [os.Getenv]).
// NO_COLOR turns colour off; otherwise FORCE_COLOR turns it on.
func DetectTerminal(w io.Writer, getenv func(string) string) Terminal {
	f, ok := w.(*os.File)
	interactive := ok && term.IsTerminal(int(f.Fd())) && getenv("TERM") != "dumb" && enableEscapes(f)
	t := Terminal{Color: interactive, Live: interactive && !variable.On(getenv("CI"))}
	if force := getenv("FORCE_COLOR"); force != "" {
		t.Color = variable.On(force)
	}
	if getenv("NO_COLOR") != "" {
		t.Color = false
	}
	return t
}

func (t Terminal) paint(color, text string) string {
	if !t.Color {
		return text
	}
	return color + text + reset
}

func colorOf(word string) string {
	switch word {
	case wordPass:
		return green
	case wordFail:
		return red
	default:
		return yellow
	}
}
