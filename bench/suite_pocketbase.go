package main

import "fmt"

// The tests share a collection, so each looks only at the row with its own
// title. All their rows fit on the list's first page, which holds forty.
var pocketBaseSuite = suite{
	tests: 20, writes: 1, tag: "ui",
	steps: pocketBaseSteps, spec: pocketBaseSpec,
	signInSteps: pocketBaseSignInSteps, signInSpec: pocketBaseSignInSpec,
}

func pocketBaseSteps(i int) []step {
	title := fmt.Sprintf("Chapter %d in brief", i)
	return []step{
		visit("/_/#/collections?collection=posts"),
		click("header >> text=New record"),
		fill("label=title", title),
		click("form >> text=published"),
		click(`role=button[name="Create"]`),
		expectVisible("text=Successfully created record"),
		expect(fmt.Sprintf("tr:has-text(%q) .col-field-published", title), "text", "True"),
	}
}

// The checkbox is hidden behind a switch, so both runners click its label.
const pocketBaseSpec = `async ({page}) => {
  const title = 'Chapter ' + i + ' in brief';
  await page.goto('/_/#/collections?collection=posts');
  await page.locator('header').getByText('New record').click();
  await page.getByLabel('title').fill(title);
  await page.locator('form').getByText('published').click();
  await page.getByRole('button', {name: 'Create', exact: true}).click();
  await expect(page.getByText('Successfully created record')).toBeVisible();
  await expect(page.locator('tr', {hasText: title}).locator('.col-field-published')).toHaveText('True');
}`

var pocketBaseSignInSteps = []step{
	visit("/_/"),
	fill("label=Email", "admin@example.org"),
	fill("label=Password", "correct-horse-battery"),
	click("role=button[name=Login]"),
	expectVisible("text=New collection"),
}

const pocketBaseSignInSpec = `
  await page.goto('/_/');
  await page.getByLabel('Email').fill('admin@example.org');
  await page.getByLabel('Password').fill('correct-horse-battery');
  await page.getByRole('button', {name: 'Login'}).click();
  await expect(page.getByText('New collection')).toBeVisible();`
