package browser

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// An Area is one of the two kinds of Web Storage.
type Area string

// The areas, named as a page names them.
const (
	LocalStorage   Area = "localStorage"
	SessionStorage Area = "sessionStorage"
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

func (p *Page) readStorage(ctx context.Context, operation string, args storageArgs, out any) error {
	if err := p.ErrorPage(); err != nil {
		return err
	}
	return p.Read(ctx, pagejs.Storage, out, operation, args)
}

// changeStorage is never tried again: after a navigation it could reach another origin.
func (p *Page) changeStorage(ctx context.Context, operation string, args storageArgs, out any) error {
	if err := p.ErrorPage(); err != nil {
		return err
	}
	return p.Top().Run(ctx, pagejs.Storage, out, operation, args)
}

// StorageItem returns a key's value, or nil if it has none.
func (p *Page) StorageItem(ctx context.Context, area Area, key string) (value *string, err error) {
	err = p.readStorage(ctx, "getItem", storageArgs{Area: area, Key: jsonv.NewString(key)}, &value)
	return value, err
}

// StorageItems returns all that an area holds.
func (p *Page) StorageItems(ctx context.Context, area Area) (items map[string]string, err error) {
	err = p.readStorage(ctx, "getItems", storageArgs{Area: area}, &items)
	return items, err
}

// SetStorageItem sets a key.
func (p *Page) SetStorageItem(ctx context.Context, area Area, key, value string) error {
	return p.changeStorage(ctx, "setItem", storageArgs{Area: area, Key: jsonv.NewString(key), Value: value}, nil)
}

// RemoveStorageItem removes a key, if it exists.
func (p *Page) RemoveStorageItem(ctx context.Context, area Area, key string) error {
	return p.changeStorage(ctx, "removeItem", storageArgs{Area: area, Key: jsonv.NewString(key)}, nil)
}

// ClearStorageArea empties an area.
func (p *Page) ClearStorageArea(ctx context.Context, area Area) error {
	return p.changeStorage(ctx, "clearItems", storageArgs{Area: area}, nil)
}

// HasLocalStorage reports whether the key exists.
func (p *Page) HasLocalStorage(ctx context.Context, key string) (bool, error) {
	value, err := p.StorageItem(ctx, LocalStorage, key)
	return value != nil, err
}

// A Database describes an IndexedDB database.
type Database struct {
	Name    string `json:"name"`
	Version int64  `json:"version"`
}

// Databases returns those of the page's origin.
func (p *Page) Databases(ctx context.Context) (databases []Database, err error) {
	err = p.readStorage(ctx, "databases", storageArgs{}, &databases)
	return databases, err
}

// DeleteDatabases deletes them all. It fails if a page keeps one open.
func (p *Page) DeleteDatabases(ctx context.Context) error {
	return p.changeStorage(ctx, "deleteDatabases", storageArgs{}, nil)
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
func (p *Page) Stores(ctx context.Context, db string) (stores []StoreInfo, err error) {
	err = p.readStorage(ctx, "stores", storageArgs{Store: Store{DB: db}}, &stores)
	return stores, err
}

// Records are the first records of a store. What JSON cannot hold reads as {"__type": ...}.
type Records struct {
	Total   int `json:"total"`
	Records []struct {
		Key   jsonv.Value `json:"key"`
		Value jsonv.Value `json:"value"`
	} `json:"records"`
}

// Records reads up to limit records, or only the one with key if that is not zero.
func (p *Page) Records(ctx context.Context, store Store, key jsonv.Value, limit int) (records Records, err error) {
	err = p.readStorage(ctx, "records", storageArgs{Store: store, Key: key, Limit: limit}, &records)
	return records, err
}

// PutRecord stores a record and returns its key. key is zero for a store that has keys of its own.
func (p *Page) PutRecord(ctx context.Context, store Store, key, record jsonv.Value) (stored jsonv.Value, err error) {
	err = p.changeStorage(ctx, "put", storageArgs{Store: store, Key: key, Value: record.String()}, &stored)
	return stored, err
}

// DeleteRecord deletes a record, if it exists.
func (p *Page) DeleteRecord(ctx context.Context, store Store, key jsonv.Value) error {
	return p.changeStorage(ctx, "delete", storageArgs{Store: store, Key: key}, nil)
}

// HasRecord reports whether an IndexedDB store has the record or, with an empty key, any.
// A key that looks like a number is also tried as one.
func (p *Page) HasRecord(ctx context.Context, db, store, key string) (has bool, err error) {
	err = p.readStorage(ctx, "hasRecord", storageArgs{Store: Store{db, store}, Key: jsonv.NewString(key)}, &has)
	return has, err
}
