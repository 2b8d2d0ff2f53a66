package proc

import (
	"bytes"
	"os"
	"strconv"
)

// onlyZombies reports whether every member of the group has exited. Linux
// counts those as members until they are reaped, which in a container without
// an init process is never.
func onlyZombies(pgid int) bool {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return false
	}
	group := strconv.Itoa(pgid)
	for _, entry := range entries {
		if _, err := strconv.Atoi(entry.Name()); err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if err == nil && runsInGroup(stat, group) {
			return false
		}
	}
	return true
}

// runsInGroup reads a line of /proc/PID/stat.
func runsInGroup(stat []byte, group string) bool {
	// Positions after the command's name, which may hold spaces and brackets.
	const state, pgrp, threads = 0, 2, 17
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= threads || string(fields[pgrp]) != group {
		return false
	}
	// A process shows as a zombie as soon as its main thread ends, while the
	// others still hold its files.
	return string(fields[state]) != "Z" || string(fields[threads]) != "1"
}
