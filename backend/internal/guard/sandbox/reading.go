package sandbox

// Reading is a Sandbox in which the workspace cannot be written either.
type Reading struct{ *Sandbox }

// Wrap is Sandbox.Wrap, with the whole workspace protected.
func (r Reading) Wrap(network bool, env []string) ([]string, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	makeCaches(env)
	l := r.layout(env)
	l.protected, l.outputs = []string{l.root}, nil
	return r.system.wrap(l, network), nil
}
