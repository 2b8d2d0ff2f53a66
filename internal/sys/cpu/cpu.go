// Package cpu tells how many cores this process and its children may use, and how much of their time goes unused.
// In a container, that is its quota and not the machine's. Only Linux tells the second.
package cpu

import (
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// A Meter is for one goroutine at a time.
type Meter interface {
	Cores() float64
	// Idle returns the share of the cores' time that has gone unused since the last call.
	Idle() (share float64, known bool)
}

// NewMeter finds the limits that hold now.
func NewMeter() Meter { return newMeter(os.DirFS("/"), runtime.GOMAXPROCS(0)) }

type meter struct {
	root    fs.FS
	cores   float64
	allowed map[string]bool // the lines of /proc/stat for the processors that may be used
	quota   *quota          // nil if there is none

	last sample
}

type sample struct {
	at          time.Time
	idle, total float64 // ticks of the allowed processors
	processors  int
	used        time.Duration // of the quota
}

func newMeter(root fs.FS, maxProcs int) *meter {
	m := &meter{root: root, cores: float64(maxProcs), allowed: allowedProcessors(root), quota: findQuota(root)}
	if m.quota != nil {
		m.cores = min(m.cores, m.quota.cores)
	}
	return m
}

func (m *meter) Cores() float64 { return m.cores }

func (m *meter) Idle() (share float64, known bool) {
	last, now := m.last, m.read()
	m.last = now
	if now.total <= last.total {
		return 0, false
	}
	idleCores := (now.idle - last.idle) / (now.total - last.total) * float64(now.processors)
	if m.quota != nil {
		idleCores = min(idleCores, m.quota.cores-float64(now.used-last.used)/float64(now.at.Sub(last.at)))
	}
	return min(max(idleCores/m.cores, 0), 1), now.used >= 0
}

func (m *meter) read() sample {
	s := sample{at: time.Now()}
	for line := range strings.Lines(readText(m.root, "proc/stat")) {
		fields := strings.Fields(line)
		if len(fields) < 9 || !m.allowed[fields[0]] {
			continue
		}
		s.processors++
		for i, field := range fields[1:9] { // the later ones count a guest's time again
			ticks, _ := strconv.ParseFloat(field, 64)
			s.total += ticks
			if i == 3 || i == 4 { // idle, and waiting for the disk
				s.idle += ticks
			}
		}
	}
	if m.quota != nil {
		s.used = m.quota.used(m.root)
	}
	return s
}

// allowedProcessors reads a list such as 0-3,8.
func allowedProcessors(root fs.FS) map[string]bool {
	allowed := map[string]bool{}
	for span := range strings.SplitSeq(valueOf(readText(root, "proc/self/status"), "Cpus_allowed_list:"), ",") {
		first, last, isRange := strings.Cut(span, "-")
		if !isRange {
			last = first
		}
		from, err := strconv.Atoi(first)
		to, _ := strconv.Atoi(last)
		for n := from; err == nil && n <= to; n++ {
			allowed["cpu"+strconv.Itoa(n)] = true
		}
	}
	return allowed
}

// readText returns "" for a file that this system does not have.
func readText(root fs.FS, name string) string {
	data, _ := fs.ReadFile(root, name)
	return strings.TrimSpace(string(data))
}

// valueOf returns what follows a key on its line.
func valueOf(text, key string) string {
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) == 2 && fields[0] == key {
			return fields[1]
		}
	}
	return ""
}
