package main

import "fmt"

var boardSuite = suite{
	tests: 40, writes: 1, tag: "ui",
	steps: boardSteps, spec: boardSpec,
	signInSteps: boardSignInSteps, signInSpec: boardSignInSpec,
}

func boardSteps(i int) []step {
	title := fmt.Sprintf("Order %d boxes of paper", i)
	return []step{
		visit("/board"),
		expect("role=row", "count", 20),
		click(`role=button[name="New task"]`),
		fill(`role=textbox[name="Title"]`, title),
		check(`role=checkbox[name="Urgent"]`),
		click(`role=button[name="Save"]`),
		expect(fmt.Sprintf(`tr:has-text(%q) .MuiChip-label`, title), "text", "urgent"),
		expect("role=row", "count", 21),
	}
}

const boardSpec = `async ({page}) => {
  const title = 'Order ' + i + ' boxes of paper';
  await page.goto('/board');
  await expect(page.getByRole('row')).toHaveCount(20);
  await page.getByRole('button', {name: 'New task', exact: true}).click();
  await page.getByRole('textbox', {name: 'Title', exact: true}).fill(title);
  await page.getByRole('checkbox', {name: 'Urgent', exact: true}).check();
  await page.getByRole('button', {name: 'Save', exact: true}).click();
  await expect(page.locator('tr', {hasText: title}).locator('.MuiChip-label')).toHaveText('urgent');
  await expect(page.getByRole('row')).toHaveCount(21);
}`

var boardSignInSteps = []step{
	visit("/board"),
	typeText("#email", "ada@example.test"),
	click(`role=button[name="Sign in"]`),
	expect("h1", "text", "Tasks"),
}

const boardSignInSpec = `
  await page.goto('/board');
  await page.fill('#email', 'ada@example.test');
  await page.getByRole('button', {name: 'Sign in', exact: true}).click();
  await expect(page.locator('h1')).toHaveText('Tasks');`
