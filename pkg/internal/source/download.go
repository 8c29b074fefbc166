package source

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/sinter/sinter/pkg/internal/process/version"
)

// maxFetchTime bounds a download or a git fetch that trickles.
const maxFetchTime = time.Hour

// maxSilence is how long a server may send nothing. Tests shorten it.
var maxSilence = 30 * time.Second

var errTooSlow = fmt.Errorf("it was not complete after %v (use a nearer mirror, or a local copy)", maxFetchTime)

// download returns the path in the cache of the content with a digest.
func download(ctx context.Context, address URL, want SHA256, progress Progress) (string, error) {
	intact := func(path string) bool {
		_, sum, err := digestFile(path, nil)
		return err == nil && sum.String() == string(want)
	}
	return cached(ctx, "sha256-"+string(want), intact, func(file *os.File) error {
		sum := sha256.New()
		if err := get(ctx, address, io.MultiWriter(file, sum), progress); err != nil {
			return err
		}
		if got := hex.EncodeToString(sum.Sum(nil)); got != string(want) {
			return summed{"it has another sha256", fmt.Errorf("its sha256 is %s, not %s (check the url, and change sha256 only if you trust the new content)", got, want)}
		}
		return nil
	})
}

func get(ctx context.Context, address URL, w io.Writer, progress Progress) error {
	ctx, stop := context.WithTimeoutCause(ctx, maxFetchTime, errTooSlow)
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() {
		cancel(discreet("the server sent nothing for %v (check the network and the proxy variables)", maxSilence))
	})
	defer silence.Stop()

	response, err := request(ctx, address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return discreet("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	buffer := make([]byte, 256<<10)
	for done := int64(0); ; {
		if max(done, response.ContentLength) > limits.bytes {
			return errTooLarge()
		}
		silence.Reset(maxSilence)
		n, readErr := response.Body.Read(buffer)
		if _, err := w.Write(buffer[:n]); err != nil {
			return err
		}
		if done += int64(n); progress != nil {
			progress(done, response.ContentLength)
		}
		switch {
		case readErr == io.EOF:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case readErr != nil:
			return summed{"the connection was cut", fmt.Errorf("the connection was cut after %d bytes: %w (run again)", done, readErr)}
		}
	}
}

func request(ctx context.Context, address URL) (*http.Response, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, string(address), nil)
	if err != nil {
		return nil, errors.New("it is not a URL")
	}
	// As a header, the password follows a redirect on the same host, and is in no error.
	if user := r.URL.User; user != nil {
		password, _ := user.Password()
		r.SetBasicAuth(user.Username(), password)
		r.URL.User = nil
	}
	r.Header.Set("User-Agent", "sinter/"+version.Number)
	client := http.Client{
		// The digest is of the bytes as they are published, so a .gz that is served as an encoding must stay packed.
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableCompression: true, DisableKeepAlives: true},
		CheckRedirect: checkRedirect,
	}
	response, err := client.Do(r)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // without the address, whose query may be a credential
	}
	return response, err
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	if len(via) > maxRedirects {
		return fmt.Errorf("it was redirected more than %d times", maxRedirects)
	}
	next.Header.Del("Referer")
	// Go would also send it to another port or a subdomain, and from https to http.
	if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme == "http" && first.Scheme == "https" {
		next.Header.Del("Authorization")
	}
	return nil
}

// summed is an error with a summary that holds nothing of the address or the content.
type summed struct {
	summary string
	error
}

// discreet returns an error that is its own summary.
func discreet(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return summed{err.Error(), err}
}

// Summary says why a source could not be had, in words that may be shown for a sensitive one.
func Summary(err error) string {
	if s, ok := errors.AsType[summed](err); ok {
		return "cannot download the source: " + s.summary
	}
	return "cannot fetch or open the source"
}
