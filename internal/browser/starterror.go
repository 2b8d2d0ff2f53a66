package browser

// StartError returns why the shared browser did not start, or nil. It starts nothing.
func (p *Pool) StartError() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shared == nil || !p.shared.finished() {
		return nil
	}
	return p.shared.err
}
