package stream

import "encoding/json"

// KindFiles is the kind of a [Files] record.
const KindFiles Kind = "files"

// Files holds what resolve knew of an execution's files, and a step that edits resources must not take away.
type Files struct {
	Execution
	// Read pins the sources, templates and secrets on the controller. A host stage stops if one differs.
	Read []File `json:"read,omitempty"`
	// Named lists the target's paths that the recipe names, which no purge removes.
	Named []json.RawMessage `json:"named,omitempty"`
	// Hidden lists those of them that are sensitive, in their place.
	Hidden []HiddenPath `json:"hidden,omitempty"`
	// Commits holds what each git source named when it was resolved.
	Commits []Commit `json:"commits,omitempty"`
}

// Kind returns [KindFiles].
func (Files) Kind() Kind { return KindFiles }

// File is a file of the controller as resolve read it.
type File struct {
	Path string `json:"path"`
	// SHA256 is the digest of a public or an encrypted file.
	SHA256 string `json:"sha256,omitempty"`
	// Seal stands in for the digest of a sensitive file. It says nothing to one who lacks the controller's key.
	Seal string `json:"seal,omitempty"`
	// Modified is given for a sensitive file and a large one, and Size for a large public one.
	Modified string `json:"modified,omitempty"`
	Size     int64  `json:"size,omitempty"`
	// Includes lists the other files that a template reads.
	Includes []string `json:"includes,omitempty"`
}

// HiddenPath is the path that a sensitive command creates. Path and Item are as they are in its [Resource].
type HiddenPath struct {
	ID        string          `json:"id"`
	LoopIndex *int            `json:"loop_index,omitempty"`
	Item      json.RawMessage `json:"item,omitempty"`
	Path      json.RawMessage `json:"path"`
}

// Commit is what the git source of one resource stands for.
type Commit struct {
	// Resource is the resource's id, with its loop index.
	Resource string `json:"resource"`
	// Ref is the branch or tag that led to it. It is absent for a sensitive resource.
	Ref string `json:"ref,omitempty"`
	ID  string `json:"id"`
}
