package waitlist

import (
	"crypto/rand"
	"net/http"
	"strings"
)

// A job counts the people at each domain, in the background.
type job struct {
	ID      string   `json:"id"`
	State   string   `json:"state"`
	Domains []domain `json:"domains"`
}

type domain struct {
	Name   string `json:"name"`
	People int    `json:"people"`
}

func (a *App) startJob(w http.ResponseWriter, r *http.Request) error {
	people, err := a.Store.People(r.Context())
	if err != nil {
		return err
	}
	started := job{ID: rand.Text(), State: "running"}
	a.jobs.Store(started.ID, started)
	go func() { a.jobs.Store(started.ID, job{ID: started.ID, State: "done", Domains: countDomains(people)}) }()
	return sendJSON(w, http.StatusAccepted, started)
}

func (a *App) showJob(w http.ResponseWriter, r *http.Request) error {
	found, ok := a.jobs.Load(r.PathValue("id"))
	if !ok {
		http.NotFound(w, r)
		return nil
	}
	return sendJSON(w, http.StatusOK, found)
}

func countDomains(people []string) []domain {
	domains := []domain{}
	places := map[string]int{}
	for _, email := range people {
		_, name, _ := strings.Cut(email, "@")
		if _, met := places[name]; !met {
			places[name] = len(domains)
			domains = append(domains, domain{Name: name})
		}
		domains[places[name]].People++
	}
	return domains
}
