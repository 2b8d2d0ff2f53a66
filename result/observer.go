package result

// An Observer follows a suite while it runs. Its methods are never called at the same time.
type Observer interface {
	// Planned lists the selection in path order, before anything runs. Only
	// Name, Path, File and Tags are set.
	Planned(sequences []Sequence)
	// Started says that the sequence at this index of the plan began. One that does not run never starts.
	Started(index int)
	// Finished gives its outcome. It is called once for each index, in the order of finishing.
	Finished(index int, outcome *Sequence)
}
