package resolver

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/stream"
)

// maxShares is far above the number of controllers that anyone has.
const maxShares = 10_000

// shard returns the share that the request asks for, or nil for the whole.
func (r *Request) shard() (*stream.Shard, error) {
	if r.Shard == "" {
		return nil, nil
	}
	first, second, _ := strings.Cut(r.Shard, "/")
	index, err1 := strconv.Atoi(first)
	count, err2 := strconv.Atoi(second)
	switch {
	case err1 != nil || err2 != nil || index < 1 || index > count || count > maxShares:
		return nil, fmt.Errorf("--shard must be I/N, such as 2/3, with I from 1 to N and N at most %d, not %q", maxShares, r.Shard)
	case r.source().Name() == "":
		return nil, errors.New("--shard needs --inventory: it keeps one share of the hosts that are selected there")
	}
	return &stream.Shard{Index: index, Count: count}, nil
}

// shareOf must never change, since controllers of different releases may share a run.
func shareOf(host string, count int) int {
	sum := sha256.Sum256([]byte(host))
	return int(binary.BigEndian.Uint64(sum[:])%uint64(count)) + 1
}

// narrow leaves the fleet with one share's hosts, and fills in the share's digest. That is of the
// records which write gives for all hosts, so every controller also refuses what a single one would.
func (f *fleet) narrow(shard *stream.Shard, requests map[string]sshconfig.Request, write func(Emit) error) error {
	folder, err := absolute(".")
	if err != nil {
		return err
	}
	digest := newDigest(folder, requests)
	if err := write(digest.add); err != nil {
		return err
	}
	shard.Digest = digest.String()
	for i, hosts := range f.selected {
		f.selected[i] = slices.DeleteFunc(hosts, func(host string) bool { return shareOf(host, shard.Count) != shard.Index })
	}
	return nil
}
