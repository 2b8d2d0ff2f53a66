package waitlist

import (
	"context"
	"database/sql"
	"errors"

	_ "modernc.org/sqlite" // the driver
)

// The outbox stands for a mail service: each new person is sent a link.
const schema = `
CREATE TABLE IF NOT EXISTS people (email TEXT PRIMARY KEY, token TEXT NOT NULL, confirmed INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS outbox (id INTEGER PRIMARY KEY, recipient TEXT NOT NULL, link TEXT NOT NULL);
CREATE TRIGGER IF NOT EXISTS invite AFTER INSERT ON people BEGIN
	INSERT INTO outbox (recipient, link) VALUES (new.email, '/confirm/' || new.token);
END;`

// Open opens the database in file, creating it if need be.
func Open(file string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", file)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // SQLite has one writer
	if _, err := db.Exec(schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func addPerson(ctx context.Context, db *sql.DB, email, token string) (added bool, err error) {
	return changed(db.ExecContext(ctx, `INSERT OR IGNORE INTO people (email, token) VALUES (?, ?)`, email, token))
}

func confirmPerson(ctx context.Context, db *sql.DB, token string) (found bool, err error) {
	return changed(db.ExecContext(ctx, `UPDATE people SET confirmed = 1 WHERE token = ?`, token))
}

func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

func confirmedPeople(ctx context.Context, db *sql.DB) ([]string, error) {
	rows, err := db.QueryContext(ctx, `SELECT email FROM people WHERE confirmed ORDER BY rowid`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	people := []string{}
	for rows.Next() {
		var email string
		if err := rows.Scan(&email); err != nil {
			return nil, err
		}
		people = append(people, email)
	}
	return people, rows.Err()
}
