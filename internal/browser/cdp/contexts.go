package cdp

// trackContexts gives the event of a context's end the number by which calls and other events know that context.
func (s *Session) trackContexts(e *Event) {
	switch e.Method {
	case "Runtime.executionContextCreated":
		var created struct {
			Context struct {
				ID       int
				UniqueID string
			}
		}
		e.Decode(&created)
		if s.contexts == nil {
			s.contexts = map[string]int{}
		}
		s.contexts[created.Context.UniqueID] = created.Context.ID
	case "Runtime.executionContextDestroyed":
		var gone struct {
			ExecutionContextUniqueID string
			ExecutionContextID       int // all that an older browser or Node sends
		}
		e.Decode(&gone)
		e.ContextID = gone.ExecutionContextID
		if gone.ExecutionContextUniqueID != "" {
			e.ContextID = s.contexts[gone.ExecutionContextUniqueID]
		}
		delete(s.contexts, gone.ExecutionContextUniqueID)
	case "Runtime.executionContextsCleared":
		clear(s.contexts)
	}
}

// EndsContext reports whether the event is the end of its session's JavaScript context with this number.
func (e *Event) EndsContext(id int) bool {
	return e.Method == "Runtime.executionContextsCleared" || e.Method == "Runtime.executionContextDestroyed" && e.ContextID == id
}
