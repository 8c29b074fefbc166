package survey

// Omission is something that a recipe of the host would lack.
type Omission struct {
	// What is a path, or a sort and a name such as "package shop-agent".
	What string
	Why  Reason
}

// Reason completes the heading "Left out: ".
type Reason string

// The reasons of a survey.
const (
	Identity    Reason = "what makes the machine itself"
	Generated   Reason = "written by a package's scripts"
	Derived     Reason = "it follows from the accounts, the packages or other files"
	Excluded    Reason = "excluded"
	Unreadable  Reason = "unreadable (give --sudo)"
	Data        Reason = "data (name what belongs in the recipe with --path)"
	ACL         Reason = "its ACL (add a command that runs setfacl)"
	LoginAccess Reason = "it could cost the login account its access"
)

func (s *Survey) omit(what string, why Reason) {
	s.Omissions = append(s.Omissions, Omission{what, why})
}

// excludes reports whether the scope excludes a thing that is no path, and notes it if so.
func (s *Survey) excludes(sort, name string) bool {
	excluded := s.scope.Exclude.Names(sort, name)
	if excluded {
		s.omit(sort+" "+name, Excluded)
	}
	return excluded
}

// IsExcluded reports whether the scope excludes a thing that is no path.
func (s *Survey) IsExcluded(sort, name string) bool { return s.scope.Exclude.Names(sort, name) }
