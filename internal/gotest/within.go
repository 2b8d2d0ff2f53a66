package gotest

import (
	"reflect"
	"strings"
	"testing"
)

// Within reports whether t is outer or a subtest of it, at any depth.
func Within(t, outer *testing.T) bool {
	// Names alone would take the subtest "a/b" for a child of its sibling "a".
	if !strings.HasPrefix(t.Name()+"/", outer.Name()+"/") {
		return false
	}
	wanted := reflect.ValueOf(outer).Elem().FieldByName("common")
	for at := reflect.ValueOf(t).Elem().FieldByName("common"); at.IsValid(); {
		if at.Addr().Pointer() == wanted.Addr().Pointer() {
			return true
		}
		parent := at.FieldByName("parent")
		if parent.Kind() != reflect.Pointer {
			break
		}
		if parent.IsNil() {
			return false
		}
		at = parent.Elem()
	}
	return true // package testing has changed, so the names decide
}

// RanSubtest reports whether any subtest of t has run. It is for a clean-up of t, when all have ended.
func RanSubtest(t *testing.T) bool {
	ran := reflect.ValueOf(t).Elem().FieldByName("ran")
	return ran.Kind() != reflect.Bool || ran.Bool() // if package testing has changed, nothing is held against t
}
