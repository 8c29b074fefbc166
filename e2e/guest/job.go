package main

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// The paths of the service app, which prepare.sh sets up.
const (
	appConfig = "/srv/ext4/app.conf"
	appLoaded = "/srv/xfs/loaded"
)

// appHandler restarts that service.
const appHandler = "app"

// job is one generation of a recipe in which everything changes from each generation to the next.
type job struct {
	generation int
	resources  []string
	sources    map[string]string
	// entries describes each path as survey does. One that is absent has "".
	entries map[string]string
	// owner has the id of each path's resource.
	owner map[string]string
	// endless makes the handler that follows the restart wait for ever.
	endless bool
}

func emptyJob(generation int) *job {
	return &job{generation: generation, sources: map[string]string{}, entries: map[string]string{}, owner: map[string]string{}}
}

func newJob(generation int) *job {
	j := emptyJob(generation)
	j.config()
	j.file("large", "/srv/xfs/large", 1100_000, "")
	for _, fs := range []string{"ext4", "xfs"} {
		dir := "/srv/" + fs
		j.file(fs+"-small", dir+"/small", 100, "")
		j.wait()
		j.add(fs+"-link", "link", "", dir+"/link", fmt.Sprint("target: ", "v", generation), fmt.Sprint("l 777 v", generation))
		if generation%2 == 0 {
			j.file(fs+"-transient", dir+"/transient", 5000, "")
		} else {
			j.add(fs+"-transient", "file", "", dir+"/transient", "state: absent", "")
		}
		mode := []int{640, 604}[generation%2]
		j.add(fs+"-mode", "file", "", dir+"/mode", fmt.Sprintf("mode: '%d'", mode), describeFile(mode, ""))
		j.wait()
	}
	j.tree("/srv/ext4/tree")
	j.wait()
	return j
}

// tree adds a tree in which files are replaced, and a directory comes and goes.
func (j *job) tree(dir string) {
	source := fmt.Sprint("tree", j.generation)
	j.add("tree", "tree", "", dir, "purge: true, source: "+source, "d 755 ")
	for _, name := range []string{"a", "b", "sub/c", "sub/d", "passing/e"} {
		path := dir + "/" + name
		j.owner[path], j.entries[path] = "tree", ""
		if name != "passing/e" || j.generation%2 == 0 {
			j.sources[source+"/"+name] = j.content(name, 5000)
			j.entries[path] = describeFile(644, j.sources[source+"/"+name])
		}
	}
}

// configOnly is the part of the job that concerns the service.
func (j *job) configOnly() *job {
	part := emptyJob(j.generation)
	part.config()
	return part
}

func (j *job) config() { j.file("config", appConfig, 10, "notify: ["+appHandler+", last], ") }

func (j *job) add(id, kind, fields, path, with, entry string) {
	j.resources = append(j.resources, fmt.Sprintf("{id: %s, type: %s, %swith: {path: %s, %s}}", id, kind, fields, path, with))
	j.entries[path], j.owner[path] = entry, id
}

func (j *job) file(id, path string, size int, fields string) {
	j.sources[id] = j.content(id, size)
	j.add(id, "file", fields, path, "mode: '644', source: "+id, describeFile(644, j.sources[id]))
}

// wait adds a command, which makes Sinter report what came before it.
func (j *job) wait() {
	j.resources = append(j.resources, fmt.Sprintf("{id: wait%d, type: command, with: {program: /bin/true}}", len(j.resources)))
}

func (j *job) content(name string, size int) string {
	line := fmt.Sprintln(name, j.generation)
	return strings.Repeat(line, size/len(line)+1)
}

func describeFile(mode int, content string) string {
	return fmt.Sprintf("f %d %x", mode, sha256.Sum256([]byte(content)))
}

func (j *job) write(m *machine) error {
	for name, content := range j.sources {
		if err := m.write(name, content); err != nil {
			return err
		}
	}
	pause := "0"
	if j.endless {
		pause = "infinity"
	}
	return m.write("job.yaml", fmt.Sprintf(`version: 1
handlers:
  - {id: %s, service: app, action: restart}
  - {id: last, command: {program: /bin/sleep, args: [%q], timeout_seconds: 86400}}
resources:
  - %s
`, appHandler, pause, strings.Join(j.resources, "\n  - ")))
}
