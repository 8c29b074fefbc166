package shell

import (
	"bytes"
	"errors"
	"regexp"
)

var errWrongPassword = errors.New("sudo refused the password: run again and type the login user's password")

// sudoCommand starts a command line under sudo. Sudo is asked to speak English
// only so that [explain] can add advice to its complaints.
func sudoCommand(o Options, prompt string) string {
	if o.Password == nil {
		return "exec /usr/bin/env LC_ALL=C LANGUAGE=C sudo -n -- "
	}
	// This cannot go through env: that of uutils takes -S for its own, wherever it stands.
	// The prompt ends in sudo's process id.
	return `exec /bin/sh -c 'export LC_ALL=C LANGUAGE=C; exec sudo -S -p ` + prompt + `$$. -- "$@"' sh `
}

// watchStderr answers sudo's prompt once, and delivers the end of what was printed when the stream closes.
func (s *Session) watchStderr(prompt string, password []byte) <-chan string {
	const kept = 2 << 10
	complaints := make(chan string, 1)
	asking := regexp.MustCompile(prompt + `([1-9][0-9]*)\.`)
	go func() {
		var tail []byte
		chunk, answered := make([]byte, 4<<10), false
		for {
			n, err := s.process.Stderr.Read(chunk)
			tail = append(tail[max(0, len(tail)-kept):], chunk[:n]...)
			if at := asking.FindSubmatchIndex(tail); at != nil && password != nil {
				if answered {
					s.giveUpOnSudo(string(tail[at[2]:at[3]]))
				} else {
					s.process.Stdin.Write(append(bytes.Clone(password), '\n'))
				}
				tail, answered = tail[at[1]:], true
			}
			if err != nil {
				complaints <- string(tail)
				return
			}
		}
	}()
	return complaints
}

// giveUpOnSudo ends a sudo that asks for a second time. Sudo-rs would take the
// end of its input for two more wrong passwords, which can lock the account.
func (s *Session) giveUpOnSudo(pid string) {
	s.refused.Store(true)
	if kill, err := s.conn.Start("exec /bin/sh -c 'kill " + pid + "'"); err == nil {
		kill.Wait()
	}
	s.lose(errWrongPassword)
}
