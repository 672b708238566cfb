package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"bottega/backend/fault"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/web"
)

// exitGrace is how long a browser has to end by itself before it is killed.
const exitGrace = 2 * time.Second

// disabledFeatures would contact their vendors, change a page's scheme, or hide its frames from the snapshot.
var disabledFeatures = []string{
	"Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication", "PasswordLeakDetection", "PreconnectToSearch", "AimEnabled",
	"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "HttpsFirstModeIncognito", "BackForwardCache", "IsolateSandboxedIframes",
}

type params = map[string]any

// process is a running browser.
type process struct {
	ctx     context.Context
	kill    func()
	browser *chromedp.Browser
	owner   *Browser
	access  *access
	proxy   *proxy
	visible bool
	// profile is the id of the browser context that holds its tabs and cookies.
	profile string
	tabs    []*tab
	current *tab
	// closed are the ids of the tabs that we have closed, which may still be listed for a while.
	closed []string
}

func flags(program string, visible bool, env []string) []chromedp.ExecAllocatorOption {
	// chromedp makes and removes a folder for the profile, talks over a pipe, and passes --no-sandbox only as root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.NoInheritEnv, chromedp.Env(env...),
		chromedp.StartTimeout(stepTimeout),
		chromedp.Flag("disable-features", strings.Join(disabledFeatures, ",")),
		// Requests that bypass the proxy, such as the browser's own telemetry, cannot resolve any host.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"))
	for _, name := range []string{
		"no-startup-window", "no-proxy-server", "disable-quic", "disable-component-update", "disable-site-isolation-trials",
		"disable-smooth-scrolling", "allow-insecure-localhost", "deny-permission-prompts",
		"allow-pre-commit-input", // otherwise a page drops input that arrives just as it appears
	} {
		options = append(options, chromedp.Flag(name, true))
	}
	if visible {
		return append(options, chromedp.VisibleWindow, chromedp.Flag("disable-extensions", true))
	}
	return append(options, chromedp.DisableGPU)
}

func launch(ctx context.Context, b *Browser) (*process, error) {
	options := b.set.options
	settings, err := options.Settings()
	if err != nil {
		return nil, err
	}
	program, err := Find(settings.BrowserPath)
	if err != nil {
		return nil, err
	}
	env, err := options.Environment(ctx)
	if err != nil {
		return nil, err
	}
	visible := settings.BrowserVisible && !b.own
	chosen := flags(program, visible, env)
	if b.own {
		density := fmt.Sprint(max(b.screen.now().size.Density, 1))
		chosen = append(chosen, chromedp.Flag("force-device-scale-factor", density), chromedp.Flag("hide-scrollbars", false))
	}
	allocator, kill := chromedp.NewExecAllocator(context.Background(), chosen...)
	p := &process{owner: b, access: b.access, visible: visible, kill: kill}
	p.ctx, _ = chromedp.NewContext(allocator, chromedp.WithLogf(func(string, ...any) {})) // it ends with the allocator
	if err := p.start(ctx); err != nil {
		p.end()
		if errors.Is(err, chromedp.ErrNoDisplay) {
			return nil, errors.New("the browser is set to be visible, and there is no display. The user can turn web.browser_visible off")
		}
		return nil, fmt.Errorf("%s did not start: %s. The user can choose another in Settings, under Web", program, clip.Line(err.Error(), maxText))
	}
	return p, nil
}

func (p *process) start(ctx context.Context) (err error) {
	if p.proxy, err = startProxy(p.ctx, p.access); err != nil {
		return err
	}

	stop := context.AfterFunc(ctx, p.kill)
	_, err = chromedp.CallBrowser(p.ctx, browser.GetVersion, cdp.Empty{}) // the first call starts it
	if stop(); err != nil {
		return err
	}
	p.browser = chromedp.FromContext(p.ctx).Browser
	var made struct{ BrowserContextID string }
	if err := p.call(ctx, "Target.createBrowserContext", params{"proxyServer": "http://" + p.proxy.address, "proxyBypassList": "<-loopback>"}, &made); err != nil {
		return err
	}
	p.profile = made.BrowserContextID
	p.on("Fetch.requestPaused", p.decide)
	p.on("Browser.downloadWillBegin", func([]byte) {
		p.access.note("A download was blocked: this browser does not save files.")
		if t := p.owner.screen.now().tab; t != nil {
			t.edit(func() {
				t.shown.notice = "The preview does not save files. To download this one, open the page in your browser."
			})
		}
	})
	for _, method := range []string{"Target.targetCreated", "Target.targetDestroyed"} {
		p.on(method, func([]byte) { p.owner.followTabs(p) })
	}
	return errors.Join(
		p.call(ctx, "Target.setDiscoverTargets", params{"discover": true, "filter": []params{{"type": "page"}}}, nil),
		p.call(ctx, "Browser.setDownloadBehavior", params{"behavior": "deny", "browserContextId": p.profile, "eventsEnabled": true}, nil),
		p.call(ctx, "Fetch.enable", params{"patterns": []params{{"resourceType": "Document"}}}, nil))
}

// on handles each of the browser's events of one kind on a goroutine of its own, until the browser has ended.
func (p *process) on(method string, handle func(event []byte)) {
	events, _ := p.browser.Subscribe(method)
	go func() {
		for event := range events {
			go func() {
				defer fault.Survive("an event of the browser") // the step then times out
				handle(event)
			}()
		}
	}()
}

// decide lets a held request for a document go on, or drops it. That of a frame is left to the proxy.
func (p *process) decide(event []byte) {
	p.access.vetting.Add(1)
	defer p.access.vetting.Add(-1)
	var held struct {
		RequestID, FrameID string
		Request            struct{ URL string }
	}
	_ = json.Unmarshal(event, &held) // without its URL, a request is dropped
	var frame struct{ TargetInfo struct{ Type string } }
	_ = p.call(p.ctx, "Target.getTargetInfo", params{"targetId": held.FrameID}, &frame) // only a tab's own frame is a target
	// Either fails only if the request has been given up meanwhile.
	if inFrame := frame.TargetInfo.Type != "page"; inFrame && strings.HasPrefix(held.Request.URL, "http") || p.access.allowNavigation(p.ctx, held.Request.URL) {
		request := params{"requestId": held.RequestID}
		if escaped := web.EscapePercents(held.Request.URL); escaped != held.Request.URL { // the proxy could not read it
			request["url"] = escaped
		}
		_ = p.call(p.ctx, "Fetch.continueRequest", request, nil)
	} else {
		_ = p.call(p.ctx, "Fetch.failRequest", params{"requestId": held.RequestID, "errorReason": "Aborted"}, nil)
	}
}

func (p *process) call(ctx context.Context, method string, arguments params, result any) error {
	return send(ctx, p.browser.Call, method, arguments, result)
}

// send runs a command of the DevTools protocol, and reads the fields of its result that the caller has a place for.
func send(ctx context.Context, call func(context.Context, string, any, any) error, method string, arguments params, result any) error {
	var raw json.RawMessage
	if err := call(ctx, method, arguments, &raw); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return errors.New(err.Error()) // chromedp reports a lost connection as a cancellation, which would look like the user's
	} else if result == nil {
		return nil
	}
	return json.Unmarshal(raw, result)
}

func (p *process) gone() bool { return p.ctx.Err() != nil }

// end returns once the browser's processes and its profile are gone.
func (p *process) end() {
	if p.browser != nil && !p.gone() {
		ctx, cancel := context.WithTimeout(p.ctx, exitGrace)
		_ = chromedp.Cancel(ctx) // it is killed in any case
		cancel()
	}
	p.kill()
	if p.proxy != nil {
		_ = p.proxy.server.Close()
	}
}
