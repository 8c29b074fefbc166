package shell

// Define loads a script's functions, unless this session has them already. It waits for nothing.
func (s *Session) Define(script string) {
	if _, loaded := s.defined.LoadOrStore(script, true); !loaded && script != "" {
		s.Send(Request{Function: "eval", Args: []string{script}})
	}
}
