package builtin

import "github.com/seqtest/seqtest/internal/step"

// everyday gives, by name, the example of each step that most tests are made of.
var everyday = map[string]string{
	"navigate goto":              `"url": "/cart"`,
	"navigate reload":            ``,
	"input click":                `"selector": "role=button[name='Pay']"`,
	"input fill":                 `"selector": "label=Email", "text": "ada@example.org"`,
	"input press":                `"selector": "label=Search", "key": "Enter"`,
	"input hover":                `"selector": "text=Account"`,
	"input select":               `"selector": "label=Country", "value": "Norway"`,
	"input check":                `"selector": "label=Remember me"`,
	"input upload":               `"selector": "label=Photo", "files": ["ada.png"]`,
	"wait":                       `"selectorGone": ".spinner"`,
	"assert":                     `"selector": "#total", "condition": "text", "operator": "equals", "right": "42.00"`,
	"request":                    `"url": "/api/orders/1", "cookies": "page", "expectStatus": 200, "expectBody": {"paid": true}, "saveAs": "order"`,
	"inspect evaluateExpression": `"expression": "localStorage.length", "saveAs": "stored"`,
	"dom read":                   `"selector": "#order-id", "what": "text", "saveAs": "id"`,
	"screenshot compare":         `"name": "cart", "selector": "#cart"`,
	"network route":              `"url": "**/api/rates", "json": {"EUR": 1.1}`,
	"clock set":                  `"time": "2031-05-01T10:00:00Z"`,
	"clock advance":              `"ms": 60000`,
	"replay run":                 `"name": "sign-in", "args": {"user": "ada"}`,
}

// examples gives those of the other steps that take parameters, less the debugger's.
var examples = map[string]string{
	"input type":      `"selector": "label=City", "text": "Osl"`,
	"input focus":     `"selector": "label=Email"`,
	"input focusNext": `"count": 2`,
	"input mousemove": `"x": 200, "y": 120`,
	"input drag":      `"selector": "#card-1", "toSelector": "#done"`,
	"input scroll":    `"deltaY": 600`,
	"input tap":       `"selector": "text=Menu"`,
	"input swipe":     `"selector": ".gallery", "direction": "left"`,
	"input pinch":     `"scaleFactor": 2`,

	"storage setCookie":            `"name": "consent", "value": "yes"`,
	"storage getLocalStorage":      `"key": "theme"`,
	"storage setLocalStorage":      `"key": "theme", "value": "dark"`,
	"storage removeLocalStorage":   `"key": "theme"`,
	"storage getSessionStorage":    `"key": "draft"`,
	"storage setSessionStorage":    `"key": "draft", "value": "Dear Ada"`,
	"storage removeSessionStorage": `"key": "draft"`,
	"storage idbListStores":        `"db": "shop"`,
	"storage idbGet":               `"db": "shop", "store": "cart", "key": 1`,
	"storage idbGetAll":            `"db": "shop", "store": "cart"`,
	"storage idbPut":               `"db": "shop", "store": "cart", "record": {"id": 1, "item": "Tea"}`,
	"storage idbDelete":            `"db": "shop", "store": "cart", "key": 1`,
	"storage clear":                `"reason": "start signed out", "types": ["cookies"]`,

	"dom querySelector":       `"selector": "#pay"`,
	"dom getProperties":       `"selector": "#pay"`,
	"dom hitTest":             `"selector": "#pay"`,
	"content extractText":     `"mode": "section", "section": "Delivery"`,
	"content findInteractive": `"types": ["button", "link"]`,
	"screenshot element":      `"selector": "#cart"`,
	"console search":          `"pattern": "deprecated"`,
	"console clear":           `"reason": "only the checkout's messages matter"`,
	"saveToDisk":              `"url": "/terms.pdf", "filename": "terms.pdf"`,
	"network search":          `"pattern": "/api/orders", "method": "POST"`,
	"network setConditions":   `"preset": "offline"`,
	"clipboard read":          `"saveAs": "link"`,
	"clipboard write":         `"text": "SAVE10"`,
	"webauthn add":            `"transport": "usb"`,
	"dismissModal":            `"strategy": "reject"`,

	"launchChrome":       `"reference": "guest", "forceNewInstance": true, "url": "/"`,
	"killChrome":         `"reason": "the profile must survive a restart"`,
	"tab create":         `"reference": "second", "url": "/cart"`,
	"tab rename":         `"reference": "second", "newReference": "cart"`,
	"tab switch":         `"reference": "second"`,
	"tab close":          `"reference": "second"`,
	"switchConnection":   `"reference": "guest"`,
	"disconnectDebugger": `"reference": "guest", "reason": "the guest leaves"`,

	"conditional": `"if": "{{selector:#consent}}", "then": "accept-cookies"`,
	"forEach":     `"in": "{{var:list.body.items}}", "as": "item", "do": "check-item"`,
	"retry":       `"timeoutMs": 10000, "do": [{"tool": "request", "params": {"url": "/jobs/7", "expectStatus": 200}}]`,
	"script":      `"script": "assert.equal((await callTool('request', {url: '/health'})).status, 200)"`,
	"command":     `"argv": ["make", "seed"]`,
	"llm-action":  `"name": "add", "intent": "Add tea to the cart, and check that it is listed."`,
	"include":     `"scenario": "sign-in", "args": {"user": "ada"}`,

	"server start":   `"id": "web", "command": "npm run dev", "port": 3000`,
	"server stop":    `"serverId": "web"`,
	"server restart": `"serverId": "web"`,
}

// addExample gives a step its example, and says whether it is an everyday one.
func addExample(def *step.Def) {
	def.Example, def.Everyday = everyday[def.Name()]
	if !def.Everyday {
		def.Example = examples[def.Name()]
	}
}
