package main

import (
	"fmt"
	"strings"
)

// smallPackages builds a repository of the named packages, each with twenty files, a conffile and a postinst.
const smallPackages = `mkdir /srv/small
cd /srv/small
for name in $names; do
	root=/tmp/$name
	mkdir -p $root/DEBIAN $root/etc $root/usr/share/$name
	for n in $(seq 20); do head -c 8192 /dev/urandom >$root/usr/share/$name/$n; done
	echo setting >$root/etc/$name.conf
	echo /etc/$name.conf >$root/DEBIAN/conffiles
	printf '#!/bin/sh\n' | install -m 755 /dev/stdin $root/DEBIAN/postinst
	printf 'Package: %s\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: small\n' $name >$root/DEBIAN/control
	dpkg-deb --build $root $name.deb
	cat $root/DEBIAN/control
	printf 'Filename: ./%s\nSize: %s\nSHA256: %.64s\n\n' $name.deb $(stat -c %s $name.deb) "$(sha256sum $name.deb)"
done | grep -v ^dpkg-deb >Packages
echo 'deb [trusted=yes] file:/srv/small ./' >/etc/apt/sources.list.d/small.list
apt-get -qq update`

func (b *bench) packages() {
	const count = 12
	recipe, names := "version: 1\nresources:\n", ""
	for i := range count {
		name := fmt.Sprint("small", i)
		recipe, names = recipe+resource(i, "package", "name: "+name+", state: present"), strings.TrimSpace(names+" "+name)
	}
	recipe = write(b.dir, "packages.yaml", recipe)
	for _, link := range b.links {
		b.onFreshHost(link, func(t target) {
			must(t.Run("names='" + names + "'\n" + smallPackages))
			// Removing fails unless every package was installed.
			remove := func() { must(t.Run("dpkg --status " + names + " && apt-get -qq purge " + names)) }
			apply := func() sample { return b.run(t, "apply", recipe, count, count) }
			r := row{name: "12 packages in a row (unit: one apt-get install over ssh)", link: link, limit: 1.25}
			r.trips = t.link.RoundTrips(func() { apply() })
			for range b.runs {
				remove()
				r.unit = append(r.unit, b.timed(t.ssh("sudo -n DEBIAN_FRONTEND=noninteractive apt-get -qq install "+names)))
				remove()
				r.sinter = append(r.sinter, apply())
			}
			b.record(r)
		})
	}
}
