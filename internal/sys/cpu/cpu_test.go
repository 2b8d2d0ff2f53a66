package cpu

import (
	"fmt"
	"maps"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

type files map[string]string

func (f files) into(root fstest.MapFS) fstest.MapFS {
	for name, text := range f {
		root[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	return root
}

const (
	groups = "proc/self/cgroup"
	status = "proc/self/status"
	v2     = "sys/fs/cgroup/"
	v1     = "sys/fs/cgroup/cpu/"
)

func TestCoresAreTheLowestLimit(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  float64
	}{
		"no /proc":        {nil, 8},
		"v2 with none":    {files{groups: "0::/job", v2 + "job/cpu.max": "max 100000"}, 8},
		"v2":              {files{groups: "0::/job", v2 + "job/cpu.max": "150000 100000"}, 1.5},
		"above the cores": {files{groups: "0::/job", v2 + "job/cpu.max": "1600000 100000"}, 8},
		"an outer group":  {files{groups: "0::/pod/job", v2 + "pod/cpu.max": "200000 100000", v2 + "pod/job/cpu.max": "400000 100000"}, 2},
		"an inner group":  {files{groups: "0::/pod/job", v2 + "pod/cpu.max": "200000 100000", v2 + "pod/job/cpu.max": "25000 50000"}, 0.5},
		"another's group": {files{groups: "0::/job", v2 + "other/cpu.max": "100000 100000"}, 8},
		"a colon in it":   {files{groups: "0::/a:b", v2 + "a:b/cpu.max": "100000 100000"}, 1},

		"v2 that sees only its own":   {files{groups: "0::/", v2 + "cpu.max": "300000 100000"}, 3},
		"v2 outside of its namespace": {files{groups: "0::/../job", v2 + "cpu.max": "300000 100000"}, 3},

		"v1 with none": {files{groups: "3:cpu:/job", v1 + "job/cpu.cfs_quota_us": "-1", v1 + "job/cpu.cfs_period_us": "100000"}, 8},
		"v1 beside v2": {files{
			groups: "4:cpuset:/other\n3:cpu,cpuacct:/job\n0::/job", v1 + "job/cpu.cfs_quota_us": "200000", v1 + "job/cpu.cfs_period_us": "100000",
			v1 + "other/cpu.cfs_quota_us": "100000", v1 + "other/cpu.cfs_period_us": "100000",
		}, 2},
		"v1 that sees only its own": {files{groups: "3:cpu,cpuacct:/docker/abc", v1 + "cpu.cfs_quota_us": "50000", v1 + "cpu.cfs_period_us": "100000"}, 0.5},

		"nonsense": {files{groups: "0\n0::job\n0::/job", v2 + "job/cpu.max": "100000 0", v2 + "cpu.max": "some"}, 8},
	} {
		t.Run(name, func(t *testing.T) {
			assert.InDelta(t, c.want, newMeter(c.files.into(fstest.MapFS{}), 8).Cores(), 1e-9)
		})
	}
}

// stat returns /proc/stat after so many seconds, in each of which the processors idled for these ticks of 100.
func stat(seconds int, idle ...int) string {
	text := "cpu  9 9 9 9 9 9 9 9 9 9\n"
	for i, ticks := range idle {
		busy, half := 1000+seconds*(100-ticks), seconds*ticks/2 // a guest's time is counted twice, and half the idling is for the disk
		text += fmt.Sprintf("cpu%d %d 0 0 %d %d 0 0 0 %d 0\n", i, busy, half, half, busy)
	}
	return text + "intr 1 2 3 4 5 6 7 8 9"
}

func TestIdleIsTheShareOfTheCoresThatWentUnused(t *testing.T) {
	const unknown = -1
	quotaV2 := files{groups: "0::/pod/job", v2 + "pod/cpu.max": "200000 100000", v2 + "pod/cpu.stat": "usage_usec 7000000\nuser_usec 1"}
	usedV2 := files{v2 + "pod/cpu.stat": "usage_usec 8500000\nuser_usec 1"}
	quotaV1 := files{groups: "3:cpu,cpuacct:/", v1 + "cpu.cfs_quota_us": "200000", v1 + "cpu.cfs_period_us": "100000"}
	countedV1 := files{v2 + "cpuacct/cpuacct.usage": "7000000000"}
	maps.Copy(countedV1, quotaV1)
	for name, c := range map[string]struct {
		allowed       string
		maxProcs      int
		idle          []int
		before, after files
		want          float64
	}{
		"the machine":             {"0-3", 4, []int{100, 50, 50, 0}, nil, nil, 0.5},
		"affinity":                {"0,2-3", 3, []int{20, 100, 10, 0}, nil, nil, 0.1},
		"fewer than there are":    {"0-3", 2, []int{100, 100, 100, 0}, nil, nil, 1},
		"a quota of v2":           {"0-3", 4, []int{100, 100, 50, 0}, quotaV2, usedV2, 0.25},
		"a quota of v1":           {"0-3", 4, []int{100, 100, 50, 0}, countedV1, files{v2 + "cpuacct/cpuacct.usage": "8000000000"}, 0.5},
		"a quota that is overrun": {"0-3", 4, []int{100, 0, 0, 0}, quotaV2, files{v2 + "pod/cpu.stat": "usage_usec 9900000"}, 0},
		"a quota on a busy host":  {"0-3", 4, []int{20, 0, 0, 0}, quotaV2, usedV2, 0.1},
		"a quota with no counter": {"0-3", 4, []int{100, 100, 100, 100}, quotaV1, nil, unknown},
		"other processors":        {"8-9", 2, []int{100, 100}, nil, nil, unknown},
		"no list of them":         {"", 2, []int{100, 100}, nil, nil, unknown},
		"ticks that stand still":  {"0-1", 2, []int{100, 100}, nil, files{"proc/stat": stat(1, 100, 100)}, unknown},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				root := files{status: "Name:\tshop\nCpus_allowed_list:\t" + c.allowed, "proc/stat": stat(1, c.idle...)}.into(fstest.MapFS{})
				m := newMeter(c.before.into(root), c.maxProcs)
				m.Idle()
				time.Sleep(time.Second)
				c.after.into(files{"proc/stat": stat(2, c.idle...)}.into(root))
				share, known := m.Idle()
				if !known {
					share = unknown
				}
				assert.InDelta(t, c.want, share, 1e-9)
			})
		})
	}
}

func TestWithoutProcTheLoadIsNotKnown(t *testing.T) {
	_, known := newMeter(fstest.MapFS{}, 4).Idle()
	assert.False(t, known)
}
