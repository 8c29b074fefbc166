package host

import (
	"errors"
	"path"
	"slices"
)

type homeQuestion struct {
	user, below string
	detail      detail
}

// UsualHome is the home that a user most likely has.
func UsualHome(user string) string {
	if user == "root" {
		return "/root"
	}
	return path.Join("/home", user)
}

// InHome asks for the content of a file below a user's home. A home in an unusual place takes one more round, for all users together.
func (q *Query) InHome(user, below string) { q.askHome(homeQuestion{user, below, withContent}) }

// Home asks whether a user's home exists.
func (q *Query) Home(user string) { q.askHome(homeQuestion{user, "", followed}) }

func (q *Query) askHome(question homeQuestion) {
	q.Owner(question.user)
	q.Entry(path.Join(UsualHome(question.user), question.below))
	if question.detail == withContent {
		q.Content(path.Join(UsualHome(question.user), question.below))
	}
	q.homes = append(q.homes, question)
}

// placeHomes turns the questions about the homes of users that are known by now into questions about paths.
func (s *State) placeHomes(q *Query) {
	q.homes = slices.DeleteFunc(q.homes, func(question homeQuestion) bool {
		account, err := s.account(question.user)
		if account != nil && path.IsAbs(account.Home) {
			q.paths = append(q.paths, pathQuestion{path.Join(account.Home, question.below), question.detail, 0})
		}
		return !errors.Is(err, ErrUnobserved)
	})
}
