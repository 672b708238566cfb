package home

import (
	"context"
	"os"
	"sync"

	"bottega/backend/internal/proc/loginenv"
)

// loginVariables reads the variables of the login shell: an app opened from the desktop has not been
// given the user's proxy, certificates or keys. The shell is asked once, and only when it is needed.
func loginVariables() func(name string) string {
	login := sync.OnceValue(func() []string {
		if loginenv.Inherited(os.Environ()) {
			return nil
		}
		env, end := loginenv.Resolve(context.Background(), os.Environ())
		end()
		return env
	})
	return func(name string) string { return loginenv.Get(login(), name) }
}
