package chromium

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// disabledFeatures cost time or reach the network, and change nothing that a page can rely on.
var disabledFeatures = []string{
	"AutofillServerCommunication", "BackForwardCache", "CertificateTransparencyComponentUpdater",
	"DeferRendererTasksAfterInput", "DialMediaRouteProvider", "GlobalMediaControls", "HttpsUpgrades", "InterestFeedContentSuggestions",
	"LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding",
	"PasswordLeakDetection", "ProactivelySwapBrowsingInstance", "RenderDocument",
	"SpareRendererForSitePerProcess", "Translate", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup",
	"OverscrollHistoryNavigation", // else a swipe to the right goes back
	"ScriptStreaming",             // it compiles a script as it arrives, even one that the renderer has compiled before
}

// jsFlags have V8 optimize a function only once it is very hot. Optimized code goes with its
// document, and most documents of a test are gone before it has paid for its compiling.
// V8 multiplies each count by a length of up to 60 KiB in 32 bits, so neither may be much higher.
var jsFlags = []string{"--invocation-count-for-maglev=20000", "--invocation-count-for-turbofan=30000"}

// quietFlags keep bars and prompts off a page that a person sees. A headless browser refuses permissions too.
var quietFlags = []string{"--test-type", "--disable-infobars", "--deny-permission-prompts", "--hide-crash-restore-bubble"}

// nowhere has a port that Chromium holds unsafe, so it fails a request before it asks a name server or a proxy.
const nowhere = "https://nowhere.invalid:1/"

// A machine is what the flags depend on, besides the options and the environment.
type machine struct {
	system string // as GOOS
	root   bool
}

func thisMachine() machine { return machine{runtime.GOOS, os.Geteuid() == 0} }

func (o Options) flags(m machine, dataDir string) []string {
	flags := []string{
		"--user-data-dir=" + dataDir, "--no-startup-window", "--no-first-run", "--no-default-browser-check",
		"--password-store=basic", "--use-mock-keychain", "--lang=en-US", "--accept-lang=en-US",
		"--force-color-profile=srgb", "--mute-audio", "--disable-dev-shm-usage",
		// Nothing but the app under test is contacted.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--disable-breakpad", "--disable-client-side-phishing-detection", "--disable-default-apps",
		"--disable-extensions", "--disable-component-extensions-with-background-pages",
		"--disable-field-trial-config", "--metrics-recording-only", "--disable-search-engine-choice-screen",
		// Accounts, updates and push messages have no switch. Blocking their hosts would block them for pages too.
		"--gaia-url=" + nowhere, "--component-updater=url-source=" + nowhere,
		"--gcm-checkin-url=" + nowhere, "--gcm-registration-url=" + nowhere, "--gcm-mcs-endpoint=" + nowhere,
		// Every tab behaves as the one in front, and takes input at once.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--allow-pre-commit-input", "--disable-ipc-flooding-protection",
		"--disable-hang-monitor", "--disable-popup-blocking", "--disable-prompt-on-repost",
		"--disable-back-forward-cache", "--disable-smooth-scrolling",
	}
	if !o.Headed {
		flags = append(flags, "--headless", "--hide-scrollbars", "--disable-gpu", "--in-process-gpu", "--enable-unsafe-swiftshader",
			// Without these a headless page is told that there is no mouse.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"+
				// On Linux a middle click would paste what any context has selected last. Each run keeps its own selection.
				",selectionClipboardBufferAvailable=false")
	} else {
		flags = append(flags, quietFlags...)
	}
	if o.AnyCertificate {
		flags = append(flags, "--ignore-certificate-errors")
	}
	if m.system == "windows" {
		// Else Chrome, if it is elevated, and Edge each start a second process, and the one that we watch exits.
		flags = append(flags, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	}
	if m.whyNoSandbox() != "" {
		flags = append(flags, noSandboxFlag)
	}
	// Only the last of each of these flags counts, so the user's join ours.
	enabled, disabled, js := []string{"NetworkServiceInProcess2"}, slices.Clone(disabledFeatures), slices.Clone(jsFlags)
	for _, arg := range o.Args {
		switch name, features, _ := strings.Cut(arg, "="); name {
		case "--enable-features":
			enabled = append(enabled, features)
		case "--disable-features":
			disabled = append(disabled, features)
		case "--js-flags":
			js = append(js, features)
		default:
			flags = append(flags, arg)
		}
	}
	flags = append(flags, "--js-flags="+strings.Join(js, " "))
	return append(flags, "--enable-features="+strings.Join(enabled, ","), "--disable-features="+strings.Join(disabled, ","))
}

// StartsProgram reports whether a browser argument can make it run or load other code.
func StartsProgram(arg string) bool {
	name, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(strings.TrimSpace(arg), "-/")), "=")
	return slices.ContainsFunc([]string{
		"cmd-prefix", "launcher", "subprocess-path", "load-extension", "load-component-extension", "load-apps",
		"load-and-launch", "extensions-except", "js-flags", "ppapi", "plugin", "cdm-path", "gssapi-library",
		"debugger", "gdb", "startup-dialog", "native-messaging",
	}, func(part string) bool { return strings.Contains(name, part) })
}

// Reserved reports whether a browser argument would undo seqtest's hold on the browser.
func Reserved(arg string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(strings.TrimSpace(arg), "-/"), "=")
	return name == "user-data-dir" || name == "remote-debugging-pipe"
}
