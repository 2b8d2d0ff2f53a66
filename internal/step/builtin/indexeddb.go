package builtin

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

func indexedDBSteps() []step.Def {
	return []step.Def{
		step.OnPage("storage", "idbListDatabases", "Reads the names and versions of the IndexedDB databases.", runListDatabases).Saving(),
		step.OnPage("storage", "idbListStores", "Reads a database's stores. A missing database fails.", runListStores).Saving(),
		step.OnPage("storage", "idbGet", "Reads a record. A missing record passes; a missing store fails.", runGetRecord).Saving(),
		step.OnPage("storage", "idbGetAll", "Reads a store's first records.", runGetRecords).Saving(),
		step.OnPage("storage", "idbPut", "Stores a record in a store that exists.", runPutRecord),
		step.OnPage("storage", "idbDelete", "Deletes a record. A missing record passes.", runDeleteRecord),
	}
}

type databaseParams struct {
	DB string `json:"db" required:"true" doc:"An IndexedDB database."`
}

type storeParams struct {
	databaseParams
	Store string `json:"store" required:"true" doc:"One of its object stores."`
}

func (p storeParams) store() storage.Store { return storage.Store{DB: p.DB, Name: p.Store} }

type recordParams struct {
	storeParams
	storageKey
}

type recordsParams struct {
	storeParams
	Limit int `json:"limit" default:"50" min:"1" max:"1000000" doc:"The most records to read."`
}

type putParams struct {
	storeParams
	Record jsonv.Value `json:"record" required:"true" doc:"Any JSON value."`
	Key    jsonv.Value `json:"key" type:"string,number" doc:"Forbidden if the store has a key path; required if it has neither that nor auto-increment."`
}

func runListDatabases(ctx context.Context, _ step.Host, page *browser.Page, _ none) (any, error) {
	databases, err := storage.Databases(ctx, page)
	return struct {
		Databases []storage.Database `json:"databases"`
	}{databases}, err
}

func runListStores(ctx context.Context, _ step.Host, page *browser.Page, p databaseParams) (any, error) {
	stores, err := storage.Stores(ctx, page, p.DB)
	return struct {
		Stores []storage.StoreInfo `json:"stores"`
	}{stores}, err
}

func runGetRecord(ctx context.Context, _ step.Host, page *browser.Page, p recordParams) (any, error) {
	found, err := storage.Records(ctx, page, p.store(), p.Key, 1)
	var out struct {
		Found bool        `json:"found"`
		Value jsonv.Value `json:"value,omitzero"`
	}
	if len(found.Records) > 0 {
		out.Found, out.Value = true, found.Records[0].Value
	}
	return out, err
}

func runGetRecords(ctx context.Context, _ step.Host, page *browser.Page, p recordsParams) (any, error) {
	return storage.Records(ctx, page, p.store(), jsonv.Value{}, p.Limit)
}

func runPutRecord(ctx context.Context, _ step.Host, page *browser.Page, p putParams) (any, error) {
	key, err := storage.PutRecord(ctx, page, p.store(), p.Key, p.Record)
	return struct {
		Key jsonv.Value `json:"key,omitzero"`
	}{key}, err
}

func runDeleteRecord(ctx context.Context, _ step.Host, page *browser.Page, p recordParams) (any, error) {
	return nil, storage.DeleteRecord(ctx, page, p.store(), p.Key)
}
