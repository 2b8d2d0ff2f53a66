// Package keyboard is a US keyboard: it reads the names of keys and chords, and
// gives the events that press them. It sends nothing, so a chord can be checked
// without a browser. Every key that goes down in a list of events comes up in it.
package keyboard
