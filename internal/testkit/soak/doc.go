// Package soak holds tests of the built command under faults, at scale and over
// thousands of runs. They read the process table, and so need Linux. Those that
// take minutes are behind the build tag soak.
package soak
