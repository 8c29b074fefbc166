package inventory

import "testing"

func TestAPasswordInAnAddressIsWithheld(t *testing.T) {
	for text, want := range map[string]Withheld{
		"'postgres://shop:hunter2@db/shop'":     WithheldPassword,
		"{mirrors: ['https://t0ken@git/repo']}": WithheldPassword,
		"'ssh://git@example.com/repo'":          "",
		"'https://example.com:8443/@ana'":       "",
	} {
		inv, err := decode("hosts: {a: {vars: {url: " + text + "}}}")
		if err != nil {
			t.Fatal(err)
		}
		if shown, err := inv.Describe("a"); err != nil || shown[0].Withheld != want {
			t.Errorf("%s is shown as %v, %v", text, shown, err)
		}
	}
}
