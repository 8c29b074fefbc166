package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// top is the folder under which the job's files go.
const top = "/srv/bench"

var (
	packages = []string{"sudo", "cron", "rsyslog", "less", "procps"}
	services = []string{"ssh", "cron", "rsyslog", "dbus"}
)

// job is the same work written as a recipe and as a playbook, one task for each resource.
type job struct {
	dir              string
	resources, tasks strings.Builder
	size, changes    int // changes is how many resources differ on a fresh host
}

func (j *job) recipe() string   { return filepath.Join(j.dir, "recipe.yaml") }
func (j *job) playbook() string { return filepath.Join(j.dir, "playbook.yaml") }

// standardJob has 100 resources at scale 1. The scale multiplies all that is on disk.
func (b *bench) standardJob(scale int) *job {
	j := &job{dir: filepath.Join(b.dir, fmt.Sprint("job", scale))}
	for i := range 3 {
		with := fmt.Sprintf("name: bench%d, gid: %d", i, 2000+i)
		j.add("group", with, "group", with)
	}
	for i := range 3 {
		with := fmt.Sprintf("name: bench%d, uid: %d, group: bench%[1]d, shell: /bin/sh, home: /home/bench%[1]d, create_home: false", i, 2000+i)
		j.add("user", with, "user", with)
	}
	for _, name := range packages {
		with := "state: present, name: " + name
		j.add("package", with, "apt", with)
	}
	folders := []string{top}
	for i := 1; i < 10*scale; i++ {
		folders = append(folders, fmt.Sprintf("%s/d%d", top, i))
	}
	for _, folder := range folders {
		with := fmt.Sprintf(`path: %s, owner: root, group: root, mode: "0755"`, folder)
		j.add("directory", with, "file", with+", state: directory")
	}
	place := func(i int, name string) string { return fmt.Sprintf("%s/%s%d", folders[i%len(folders)], name, i) }
	access := func(i int) string { return fmt.Sprintf(`owner: bench%d, group: bench%[1]d, mode: "0640"`, i%3) }
	for i := range 50 * scale {
		source := write(j.dir, fmt.Sprint("files/file", i), body(i))
		j.add("file", fmt.Sprintf("path: %s, source: %q, %s", place(i, "file"), source, access(i)),
			"copy", fmt.Sprintf("dest: %s, src: %q, %s", place(i, "file"), source, access(i)))
	}
	for i := range 15 * scale {
		ours := write(j.dir, fmt.Sprint("templates/t", i), "listen {{ vars.address }}:{{ vars.listen }}\n"+body(i))
		theirs := write(j.dir, fmt.Sprint("templates/t", i, ".j2"), "listen {{ address }}:{{ listen }}\n"+body(i))
		j.add("template", fmt.Sprintf("path: %s, source: %q, %s", place(i, "conf"), ours, access(i)),
			"template", fmt.Sprintf("dest: %s, src: %q, %s", place(i, "conf"), theirs, access(i)))
	}
	for i := range 10 * scale {
		j.add("link", fmt.Sprintf("path: %s, target: %s", place(i, "link"), place(i, "file")),
			"file", fmt.Sprintf("path: %s, src: %s, state: link", place(i, "link"), place(i, "file")))
	}
	for _, name := range services {
		j.add("service", "state: running, name: "+name, "systemd", "state: started, name: "+name)
	}
	j.changes = j.size - len(packages) - len(services)

	const vars = "vars: {address: localhost, listen: 8080}\n"
	write(j.dir, "recipe.yaml", "version: 1\ntargets: {groups: [fleet]}\n"+vars+"resources:\n"+j.resources.String())
	write(j.dir, "playbook.yaml", "- hosts: all\n  become: true\n  gather_facts: false\n  "+vars+"  tasks:\n"+j.tasks.String())
	return j
}

func (j *job) add(typ, with, module, arguments string) {
	j.size++
	j.resources.WriteString(resource(j.size, typ, with))
	fmt.Fprintf(&j.tasks, "    - %s: {%s}\n", module, arguments)
}

func resource(n int, typ, with string) string {
	return fmt.Sprintf("  - {id: %s%d, type: %[1]s, with: {%[3]s}}\n", typ, n, with)
}

// body is about 700 bytes that differ from file to file.
func body(n int) string {
	var text strings.Builder
	for line := 0; text.Len() < 690; line++ {
		fmt.Fprintf(&text, "setting_%d = value %d\n", line, n)
	}
	return text.String()
}

func write(dir, name, content string) string {
	path := filepath.Join(dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
	return path
}
