package cpu

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A quota is a control group's limit on processor time.
type quota struct {
	cores   float64
	counter string // the file that says how much the group has used
}

const groupsRoot = "sys/fs/cgroup"

// findQuota returns the lowest of those of the process's group and the groups around it, or nil.
// A container may see only its own group, under the name of the root.
func findQuota(root fs.FS) (lowest *quota) {
	for line := range strings.Lines(readText(root, "proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 || !path.IsAbs(fields[2]) {
			continue
		}
		read := quotaV2
		if slices.Contains(strings.Split(fields[1], ","), "cpu") {
			read = quotaV1
		} else if fields[1] != "" {
			continue
		}
		for group := path.Clean(fields[2]); ; group = path.Dir(group) {
			if q := read(root, group); q.cores > 0 && (lowest == nil || q.cores < lowest.cores) {
				lowest = &q
			}
			if group == "/" {
				break
			}
		}
	}
	return lowest
}

func quotaV2(root fs.FS, group string) quota {
	limit, period, _ := strings.Cut(readText(root, path.Join(groupsRoot, group, "cpu.max")), " ")
	return quota{ratio(limit, period), path.Join(groupsRoot, group, "cpu.stat")}
}

func quotaV1(root fs.FS, group string) quota {
	dir := path.Join(groupsRoot, "cpu", group)
	cores := ratio(readText(root, path.Join(dir, "cpu.cfs_quota_us")), readText(root, path.Join(dir, "cpu.cfs_period_us")))
	return quota{cores, path.Join(groupsRoot, "cpuacct", group, "cpuacct.usage")}
}

// ratio is not positive if there is no limit, which is written "max" or -1.
func ratio(limit, period string) float64 {
	l, _ := strconv.ParseFloat(limit, 64)
	p, _ := strconv.ParseFloat(period, 64)
	if p <= 0 {
		return 0
	}
	return l / p
}

// used returns the processor time of the group so far, or -1 if that is not told.
func (q *quota) used(root fs.FS) time.Duration {
	text, unit := readText(root, q.counter), time.Nanosecond
	if path.Base(q.counter) == "cpu.stat" {
		text, unit = valueOf(text, "usage_usec"), time.Microsecond
	}
	count, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return -1
	}
	return time.Duration(count) * unit
}
