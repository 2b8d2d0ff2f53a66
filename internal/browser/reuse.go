package browser

import "context"

type usage struct{}

func (u *usage) spoil()         {}
func (u *usage) sent(string)    {}
func (u *usage) visited(string) {}

func (i *Instance) recycle() bool { return false }

func (p *Pool) takeSpare(context.Context, InstanceOptions) *Instance { return nil }
