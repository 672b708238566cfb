package lsp

import (
	"context"
	"slices"
)

// ForReading returns the servers for a turn that may change nothing. The usual ones can write in the
// workspace (Cargo.lock, go.sum, a cache), and these cannot.
func (s *Set) ForReading() (reader *Set) {
	if !s.options.Config().Trusted {
		return s // this starts nothing, and makes the window offer to trust the folder
	}
	s.locked(func() {
		if s.reader == nil {
			s.reader = s.newReader()
		}
		reader = s.reader
	})
	return reader
}

// CheckReading is Check by those servers.
func (s *Set) CheckReading(ctx context.Context, paths []string) []Result {
	results := s.ForReading().Check(ctx, paths)
	s.locked(func() {
		for n, r := range results {
			results[n].Unsaved = s.documents[r.Path] != nil && s.documents[r.Path].unsaved()
		}
	})
	return results
}

func (s *Set) newReader() *Set {
	options := s.options
	options.Sandbox, options.Config, options.OnChange = s.options.ReadingSandbox, s.readingConfig, nil
	reader := NewSet(options)
	reader.waits = s.waits
	reader.closing, reader.close = context.WithCancel(s.closing)
	return reader
}

func (s *Set) readingConfig() Config {
	config, sandboxed := s.options.Config(), s.options.ReadingSandbox.Check() == nil
	config.Confine, config.Definitions = true, slices.Clone(config.Definitions)
	for n, d := range config.Definitions {
		config.Definitions[n] = d.ForReading(sandboxed)
	}
	return config
}

// alsoReader passes a call on to the servers of CheckReading, if there are any.
func (s *Set) alsoReader(call func(*Set)) {
	var reader *Set
	if s.locked(func() { reader = s.reader }); reader != nil {
		call(reader)
	}
}
