// Package version owns the release number that every binary reports.
package version

// Number is the release that this source tree is, however it was built.
const Number = "0.1.0"
