// Package storage reads and writes what a site keeps in the browser: cookies, Web
// Storage and IndexedDB, one item at a time or as a whole [SignIn].
//
// A read that a navigation cuts short is tried again; a change to a page's storage
// never is. Saving and restoring a sign-in sends no request to the app.
package storage
