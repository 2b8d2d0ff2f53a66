package waitlist

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	_ "modernc.org/sqlite" // the driver
)

const schema = `
CREATE TABLE IF NOT EXISTS people (email TEXT PRIMARY KEY, token TEXT NOT NULL, confirmed INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS sessions (token TEXT PRIMARY KEY, expires INTEGER NOT NULL);`

// A Store is the app's database.
type Store struct {
	Now func() time.Time // tells when sessions expire

	db *sql.DB
}

// Open opens the database in file, creating it if need be.
func Open(file string) (*Store, error) {
	db, err := sql.Open("sqlite", file)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // SQLite has one writer
	if _, err := db.Exec(schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Store{Now: time.Now, db: db}, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Add puts people on the list, with no need to confirm.
func (s *Store) Add(ctx context.Context, emails ...string) error {
	for _, email := range emails {
		if _, err := s.change(ctx, `INSERT OR REPLACE INTO people VALUES (?, ?, 1)`, email, rand.Text()); err != nil {
			return err
		}
	}
	return nil
}

// People returns those who are on the list, in the order in which they came.
func (s *Store) People(ctx context.Context) ([]string, error) {
	rows, err := s.db.QueryContext(ctx, `SELECT email FROM people WHERE confirmed ORDER BY rowid`)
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

// NewSession returns a token that signs the admin in for an hour.
func (s *Store) NewSession(ctx context.Context) (string, error) {
	token := rand.Text()
	_, err := s.change(ctx, `INSERT INTO sessions VALUES (?, ?)`, token, s.Now().Add(time.Hour).Unix())
	return token, err
}

func (s *Store) hasSession(ctx context.Context, token string) (found bool, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM sessions WHERE token = ? AND expires > ?)`, token, s.Now().Unix()).Scan(&found)
	return found, err
}

func (s *Store) invite(ctx context.Context, email, token string) (added bool, err error) {
	return s.change(ctx, `INSERT OR IGNORE INTO people VALUES (?, ?, 0)`, email, token)
}

func (s *Store) confirm(ctx context.Context, token string) (found bool, err error) {
	return s.change(ctx, `UPDATE people SET confirmed = 1 WHERE token = ?`, token)
}

func (s *Store) remove(ctx context.Context, email string) (found bool, err error) {
	return s.change(ctx, `DELETE FROM people WHERE email = ?`, email)
}

func (s *Store) change(ctx context.Context, query string, args ...any) (changed bool, err error) {
	result, err := s.db.ExecContext(ctx, query, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}
