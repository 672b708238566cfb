package browser

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/web"
)

// allowForUser is the web.Ask for an address that the user has typed.
func (a *access) allowForUser(_ context.Context, site event.Site, _ string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lent[site] = true
	return nil
}

// blockedName marks a name that resolves to a private address, because allowing that is a separate decision.
func blockedName(site event.Site, origin string) string {
	if site.Addresses != "" && site.Reach != "" {
		return origin + " (at " + site.Addresses + ")"
	}
	return origin
}

func (a *access) listBlocked() (names []string) {
	a.mu.Lock()
	blocked := maps.Clone(a.blocked)
	a.mu.Unlock()
	for site, origin := range blocked {
		if !a.permits(site) {
			names = append(names, blockedName(site, origin))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// allowBlockedForUser allows a site of listBlocked, and returns the address there to which a tab was stopped from going, if any.
func (a *access) allowBlockedForUser(name string) (stoppedAt *url.URL) {
	defer a.changed()
	a.mu.Lock()
	defer a.mu.Unlock()
	for site, origin := range a.blocked {
		if blockedName(site, origin) != name {
			continue
		}
		a.lent[site] = true
		if u, err := web.ParseURL(a.stoppedAt); err == nil && web.SiteOf(u).Host == site.Host {
			stoppedAt, a.stoppedAt = u, ""
		}
	}
	return stoppedAt
}

func (a *access) forgetBlocked() {
	defer a.changed()
	a.mu.Lock()
	defer a.mu.Unlock()
	clear(a.blocked)
	a.stopped, a.stoppedAt = nil, ""
}

// forgetUser ends what the user has allowed for their own use, and drops the notes of that time.
func (a *access) forgetUser() {
	a.forgetBlocked()
	a.mu.Lock()
	defer a.mu.Unlock()
	clear(a.lent)
	a.notes = nil
}
