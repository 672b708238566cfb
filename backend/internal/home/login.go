package home

import (
	"context"
	"os"
	"sync"
	"time"

	"bottega/backend/internal/proc/loginenv"
)

const loginTimeout = 5 * time.Second

// loginVariables reads the variables of the login shell: an app opened from the desktop has not been
// given the user's proxy, certificates or keys. The shell is asked once, and only when it is needed.
func loginVariables() func(name string) string {
	login := sync.OnceValue(func() []string {
		if loginenv.Inherited(os.Environ()) {
			return nil
		}
		ctx, cancel := context.WithTimeout(context.Background(), loginTimeout)
		defer cancel()
		env, end := loginenv.Resolve(ctx, os.Environ())
		end()
		return env
	})
	return func(name string) string { return loginenv.Get(login(), name) }
}
