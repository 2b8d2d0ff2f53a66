package main

import "fmt"

func uiSuite(tests int) suite {
	return suite{tests: tests, writes: 4, tag: "ui", steps: uiSteps, spec: uiSpec}
}

func uiSteps(i int) []step {
	email := fmt.Sprintf("u%d@example.test", i)
	steps := []step{
		visit("/"),
		typeText("#email", email),
		typeText("#password", "pw"),
		click("#sign-in"),
		expect("#who", "text", email),
	}
	for n := 1; n <= 3; n++ {
		steps = append(steps, typeText("#note", "note"), click("#add"), expect("#notes li", "count", n))
	}
	return steps
}

const uiSpec = `async ({page}) => {
  const email = 'u' + i + '@example.test';
  await page.goto('/');
  await page.fill('#email', email);
  await page.fill('#password', 'pw');
  await page.click('#sign-in');
  await expect(page.locator('#who')).toHaveText(email);
  for (let n = 1; n <= 3; n++) {
    await page.fill('#note', 'note');
    await page.click('#add');
    await expect(page.locator('#notes li')).toHaveCount(n);
  }
}`

var apiSuite = suite{tests: 200, writes: 3, tag: "contract", steps: apiSteps, spec: apiSpec}

func apiSteps(i int) []step {
	var steps []step
	for n := i; n < i+3; n++ {
		steps = append(steps,
			step{"request", object{
				"url": origin + "/api/echo", "method": "POST", "destination": "node",
				"body": fmt.Sprintf(`{"n":%d}`, n), "saveAs": "reply",
			}},
			step{"assert", object{"left": "{{var:reply.body.n}}", "operator": "equals", "right": n}})
	}
	return steps
}

const apiSpec = `async ({request}) => {
  for (let n = i; n < i + 3; n++) {
    const reply = await request.post('/api/echo', {data: {n}});
    expect((await reply.json()).n).toBe(n);
  }
}`
