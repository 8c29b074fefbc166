package transport

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/crypto/ssh"
)

// krlMagic starts an OpenSSH key revocation list.
const krlMagic = "SSHKRL\n\x00"

// findRevocation looks a host's key up in the file of RevokedHostKeys, which is a
// list of public keys or a KRL. It returns the place that revokes the key, or "".
func findRevocation(path string, offered ssh.PublicKey) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer file.Close()
	in := bufio.NewReader(file)
	if start, _ := in.Peek(len(krlMagic)); string(start) == krlMagic {
		return askKRL(path, offered)
	}
	var revoked []knownKey
	var damaged error
	err = eachLine(in, func(line hostLine) {
		if key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(strings.Join(line.fields, " "))); err == nil {
			revoked = append(revoked, knownKey{key, line.number})
		} else if damaged == nil {
			damaged = fmt.Errorf("line %d is not a public key", line.number)
		}
	})
	if line := revokingLine(offered, revoked); line != 0 {
		return fmt.Sprintf("%s:%d", path, line), nil
	}
	return "", errors.Join(err, damaged)
}

// askKRL leaves the binary format to OpenSSH, whose configuration named the file.
func askKRL(path string, offered ssh.PublicKey) (string, error) {
	cmd := exec.Command("ssh-keygen", "-Q", "-f", path, "/dev/stdin")
	cmd.Stdin = bytes.NewReader(ssh.MarshalAuthorizedKey(offered))
	said, err := cmd.CombinedOutput()
	switch {
	case err == nil:
		return "", nil
	case cmd.ProcessState.ExitCode() == 1:
		return path, nil
	}
	return "", fmt.Errorf("ssh-keygen -Q: %w: %s", err, strings.Join(strings.Fields(string(said)), " "))
}

// revokingLine returns the line that holds the offered key or the authority that certified it, or 0.
func revokingLine(offered ssh.PublicKey, revoked []knownKey) int {
	if cert, ok := offered.(*ssh.Certificate); ok {
		if line := lineOf(cert.SignatureKey, revoked); line != 0 {
			return line
		}
	}
	return lineOf(offered, revoked)
}
