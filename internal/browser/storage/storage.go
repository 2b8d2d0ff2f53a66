package storage

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// An Area is one of the two kinds of Web Storage.
type Area string

// The areas, named as a page names them.
const (
	Local   Area = "localStorage"
	Session Area = "sessionStorage"
)

// A Store names an IndexedDB object store.
type Store struct {
	DB   string `json:"db"`
	Name string `json:"store"`
}

type storageArgs struct {
	Store
	Area  Area        `json:"area"`
	Key   jsonv.Value `json:"key,omitzero"`
	Value string      `json:"value"`
	Limit int         `json:"limit"`
}

func readStorage(ctx context.Context, p *browser.Page, operation string, args storageArgs, out any) error {
	if err := p.ErrorPage(); err != nil {
		return err
	}
	return p.Read(ctx, pagejs.Storage, out, operation, args)
}

// changeStorage is never tried again: after a navigation it could reach another origin.
func changeStorage(ctx context.Context, p *browser.Page, operation string, args storageArgs, out any) error {
	if err := p.ErrorPage(); err != nil {
		return err
	}
	return p.Top().Run(ctx, pagejs.Storage, out, operation, args)
}

// Item returns a key's value, or nil if it has none.
func Item(ctx context.Context, p *browser.Page, area Area, key string) (value *string, err error) {
	err = readStorage(ctx, p, "getItem", storageArgs{Area: area, Key: jsonv.NewString(key)}, &value)
	return value, err
}

// Items returns all that an area holds.
func Items(ctx context.Context, p *browser.Page, area Area) (items map[string]string, err error) {
	err = readStorage(ctx, p, "getItems", storageArgs{Area: area}, &items)
	return items, err
}

// SetItem sets a key.
func SetItem(ctx context.Context, p *browser.Page, area Area, key, value string) error {
	return changeStorage(ctx, p, "setItem", storageArgs{Area: area, Key: jsonv.NewString(key), Value: value}, nil)
}

// RemoveItem removes a key, if it exists.
func RemoveItem(ctx context.Context, p *browser.Page, area Area, key string) error {
	return changeStorage(ctx, p, "removeItem", storageArgs{Area: area, Key: jsonv.NewString(key)}, nil)
}

// Clear empties an area.
func Clear(ctx context.Context, p *browser.Page, area Area) error {
	return changeStorage(ctx, p, "clearItems", storageArgs{Area: area}, nil)
}

// HasLocalStorage reports whether the key exists.
func HasLocalStorage(ctx context.Context, p *browser.Page, key string) (bool, error) {
	value, err := Item(ctx, p, Local, key)
	return value != nil, err
}

// A Database describes an IndexedDB database.
type Database struct {
	Name    string `json:"name"`
	Version int64  `json:"version"`
}

// Databases returns those of the page's origin.
func Databases(ctx context.Context, p *browser.Page) (databases []Database, err error) {
	err = readStorage(ctx, p, "databases", storageArgs{}, &databases)
	return databases, err
}

// DeleteDatabases deletes them all. It fails if a page keeps one open.
func DeleteDatabases(ctx context.Context, p *browser.Page) error {
	return changeStorage(ctx, p, "deleteDatabases", storageArgs{}, nil)
}

// A StoreInfo describes an object store.
type StoreInfo struct {
	Name          string      `json:"name"`
	KeyPath       jsonv.Value `json:"keyPath"`
	AutoIncrement bool        `json:"autoIncrement"`
	Indexes       []string    `json:"indexes"`
	Count         int         `json:"count"`
}

// Stores returns a database's object stores.
func Stores(ctx context.Context, p *browser.Page, db string) (stores []StoreInfo, err error) {
	err = readStorage(ctx, p, "stores", storageArgs{Store: Store{DB: db}}, &stores)
	return stores, err
}

// RecordList are the first records of a store. What JSON cannot hold reads as {"__type": ...}.
type RecordList struct {
	Total   int `json:"total"`
	Records []struct {
		Key   jsonv.Value `json:"key"`
		Value jsonv.Value `json:"value"`
	} `json:"records"`
}

// Records reads up to limit records, or only the one with key if that is not zero.
func Records(ctx context.Context, p *browser.Page, store Store, key jsonv.Value, limit int) (records RecordList, err error) {
	err = readStorage(ctx, p, "records", storageArgs{Store: store, Key: key, Limit: limit}, &records)
	return records, err
}

// PutRecord stores a record and returns its key. key is zero for a store that has keys of its own.
func PutRecord(ctx context.Context, p *browser.Page, store Store, key, record jsonv.Value) (stored jsonv.Value, err error) {
	err = changeStorage(ctx, p, "put", storageArgs{Store: store, Key: key, Value: record.String()}, &stored)
	return stored, err
}

// DeleteRecord deletes a record, if it exists.
func DeleteRecord(ctx context.Context, p *browser.Page, store Store, key jsonv.Value) error {
	return changeStorage(ctx, p, "delete", storageArgs{Store: store, Key: key}, nil)
}

// HasRecord reports whether an IndexedDB store has the record or, with an empty key, any.
// A key that looks like a number is also tried as one.
func HasRecord(ctx context.Context, p *browser.Page, db, store, key string) (has bool, err error) {
	err = readStorage(ctx, p, "hasRecord", storageArgs{Store: Store{db, store}, Key: jsonv.NewString(key)}, &has)
	return has, err
}
