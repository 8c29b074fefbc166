package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/process/version"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

type about struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

func getVersion(context.Context, struct{}) (about, error) {
	return about{"sinter", version.Number}, nil
}

// What an imagined host has unless the client says otherwise.
const (
	defaultArch     = "x86_64"
	defaultHostname = "example"
)

type release struct {
	OSRelease string `json:"os_release" jsonschema:"The text of /etc/os-release."`
	Arch      string `json:"arch,omitempty" jsonschema:"What uname -m prints. The default is x86_64."`
	Hostname  string `json:"hostname,omitempty" jsonschema:"The host's name. The default is example."`
}

// platform holds facts under the names of the JSON report.
type platform struct {
	Hostname string `json:"hostname,omitempty"`
	Arch     string `json:"arch,omitempty"`
	Name     string `json:"os_name,omitempty" jsonschema:"NAME in os-release."`
	Family   string `json:"os_family,omitempty" jsonschema:"debian, redhat, arch, or else the ID."`
	Version  string `json:"os_version,omitempty" jsonschema:"VERSION_ID in os-release."`
	ID       string `json:"os_id,omitempty" jsonschema:"ID in os-release."`
	Codename string `json:"os_codename,omitempty" jsonschema:"VERSION_CODENAME in os-release."`
}

type classification struct {
	Family         string   `json:"family"`
	PackageManager *string  `json:"package_manager" jsonschema:"apt, dnf, or null where Sinter manages no packages."`
	Facts          platform `json:"facts" jsonschema:"What sinter_plan takes as its facts."`
}

func classifyPlatform(_ context.Context, in release) (classification, error) {
	f := facts.Classify(strings.TrimPrefix(in.OSRelease, "\ufeff"), cmp.Or(in.Arch, defaultArch), cmp.Or(in.Hostname, defaultHostname))
	if f.Family == "" {
		return classification{}, errors.New("os_release has no ID= line (give the text of /etc/os-release, not its path)")
	}
	c := classification{Family: f.Family, Facts: platform{f.Hostname, f.Arch, f.Name, f.Family, f.Version, f.ID, f.Codename}}
	if manager := f.PackageManager(); manager != "" {
		c.PackageManager = &manager
	}
	return c, nil
}

var presets = map[string]platform{
	"debian12":   {Name: "Debian GNU/Linux", Family: "debian", Version: "12", ID: "debian", Codename: "bookworm"},
	"rocky9":     {Name: "Rocky Linux", Family: "redhat", Version: "9.0", ID: "rocky"},
	"rocky10":    {Name: "Rocky Linux", Family: "redhat", Version: "10.0", ID: "rocky"},
	"ubuntu2404": {Name: "Ubuntu", Family: "debian", Version: "24.04", ID: "ubuntu", Codename: "noble"},
	"ubuntu2604": {Name: "Ubuntu", Family: "debian", Version: "26.04", ID: "ubuntu", Codename: "resolute"},
}

// offlineFacts returns the facts of a preset, of the given ones, or of the given ones laid over a preset.
func offlineFacts(preset string, given platform) (facts.Facts, error) {
	names := slices.Sorted(maps.Keys(presets))
	base, known := presets[preset]
	if preset != "" && !known {
		return facts.Facts{}, fmt.Errorf("there is no preset %q%s; for a real host use sinter_plan_host", preset, diag.Hint(preset, names))
	}
	derived := facts.Classify("ID="+given.ID, cmp.Or(given.Arch, defaultArch), "")
	f := facts.Facts{
		Hostname: cmp.Or(given.Hostname, defaultHostname),
		Arch:     derived.Arch,
		Name:     cmp.Or(given.Name, base.Name),
		Family:   cmp.Or(given.Family, derived.Family, base.Family),
		Version:  cmp.Or(given.Version, base.Version),
		ID:       cmp.Or(given.ID, base.ID),
		Codename: cmp.Or(given.Codename, base.Codename),
	}
	if f.Family == "" {
		return facts.Facts{}, fmt.Errorf("give a target (%s), or facts with os_family or os_id", strings.Join(names, ", "))
	}
	f.VersionMajor, _, _ = strings.Cut(f.Version, ".")
	return f, nil
}
