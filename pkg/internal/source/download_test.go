package source

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const release = "the release"

var releaseDigest = SHA256(Digest(sha256.Sum256([]byte(release))).String())

// emptyCache gives the test a cache of its own, and returns the folder of its entries.
func emptyCache(t *testing.T) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	base, _ := os.UserCacheDir()
	return filepath.Join(base, "sinter", "sources", cacheVersion)
}

func wantEntries(t *testing.T, cache string, want int) {
	t.Helper()
	if entries, _ := os.ReadDir(cache); len(entries) != want {
		t.Errorf("the cache holds %v, want %d entries", entries, want)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func fetched(t *testing.T, address string) (string, error) {
	path, err := new(Store).File(t.Context(), Ref{URL: URL(address), SHA256: releaseDigest}, nil)
	content, _ := os.ReadFile(path)
	return string(content), err
}

func TestFailedDownloadsLeaveNothingAndShowNoCredential(t *testing.T) {
	cache := emptyCache(t)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/cut", "/stall":
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "the")
			if w.(http.Flusher).Flush(); r.URL.Path == "/stall" {
				<-r.Context().Done()
			}
		case "/mute":
			<-r.Context().Done()
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/huge":
			w.Header().Set("Content-Length", fmt.Sprint(limits.bytes+1))
		case "/other":
			fmt.Fprint(w, "another release")
		default:
			http.NotFound(w, r)
		}
	})
	address = strings.Replace(address, "//", "//me:hunter2@", 1)
	usual := maxSilence
	defer func() { maxSilence = usual }()
	for path, want := range map[string]string{
		"/cut": "cut after 3 bytes", "/stall": "sent nothing for", "/mute": "sent nothing for", "/loop": "redirected more than",
		"/huge": "more than 8192 MiB", "/other": "not " + string(releaseDigest), "/gone": "404 Not Found",
	} {
		if maxSilence = usual; want == "sent nothing for" {
			maxSilence = 100 * time.Millisecond
		}
		_, err := fetched(t, address+path+"?token=hunter2")
		if wantError(t, err, want); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%s shows the password: %v", path, err)
		}
		wantEntries(t, cache, 0)
	}
}

func TestAPasswordFollowsARedirectOnlyOnItsServer(t *testing.T) {
	emptyCache(t)
	mirror := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Referer() != "" {
			t.Errorf("the mirror was sent %v", r.Header)
		}
		w.Header().Set("Content-Encoding", "gzip") // as servers say of a .tar.gz
		fmt.Fprint(w, release)
	})
	origin := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "p/w" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.URL.Path == "/latest" {
			http.Redirect(w, r, "http://"+r.Host+"/1.0", http.StatusFound)
		} else {
			http.Redirect(w, r, mirror, http.StatusFound)
		}
	})
	if got, err := fetched(t, strings.Replace(origin, "//", "//me:p%2Fw@", 1)+"/latest"); got != release {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRunsThatRaceDownloadOnce(t *testing.T) {
	cache := emptyCache(t)
	var requests atomic.Int32
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		time.Sleep(100 * time.Millisecond)
		fmt.Fprint(w, release)
	})
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			if got, err := fetched(t, address); got != release {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	if runs.Wait(); requests.Load() != 1 {
		t.Errorf("%d requests", requests.Load())
	}
	wantEntries(t, cache, 1)
}

func TestTheCacheMendsItself(t *testing.T) {
	cache := emptyCache(t)
	os.MkdirAll(filepath.Join(cache, "git-killed.tar.work", "objects"), 0o700)
	for _, name := range []string{"sha256-" + string(releaseDigest), "sha256-" + string(releaseDigest) + ".part", "git-killed.tar.part", "sha256-unused"} {
		os.WriteFile(filepath.Join(cache, name), []byte("rubbish that is longer than the release"), 0o600)
	}
	os.Chtimes(filepath.Join(cache, "sha256-unused"), time.Time{}, time.Now().Add(-keptUnused-time.Hour))
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, release) })
	var done, total int64
	path, err := new(Store).File(t.Context(), Ref{URL: URL(address), SHA256: releaseDigest}, func(d, t int64) { done, total = d, t })
	if got, _ := os.ReadFile(path); string(got) != release || done != int64(len(release)) || total != done {
		t.Errorf("got %q, %v, with progress %d of %d", got, err, done, total)
	}
	wantEntries(t, cache, 1)
}

func TestCredentialsInAddresses(t *testing.T) {
	for _, c := range []struct {
		address, shown string
		has            bool
	}{
		{"https://me:pw@example.org/a?b", "https://example.org/a", true},
		{"https://token@example.org/a", "https://example.org/a", true},
		{"https://me:p/w@example.org/a", "https://example.org/a", true},
		{"https://example.org:8443/@scope/a", "https://example.org:8443/@scope/a", false},
		{"ssh://git@example.org/a", "ssh://example.org/a", false},
		{"git@example.org:a/b", "git@example.org:a/b", false},
	} {
		if shown, has := public(c.address), HasPassword(c.address); shown != c.shown || has != c.has {
			t.Errorf("%s: got %s, %t", c.address, shown, has)
		}
	}
}
