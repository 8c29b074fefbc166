package shell

import "github.com/sinter/sinter/pkg/internal/target/transport"

// LoginKeys returns the [transport.LoginKeys] of the session's connection.
func (s *Session) LoginKeys() []string { return transport.LoginKeys(s.conn) }
