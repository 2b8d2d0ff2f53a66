// Polls until a condition holds for the matches of a selector.
async function holds(matches, check) {
  await eventually(check.timeout ?? 5000, async () => {
    const found = typeof matches === 'function' ? await matches() : matches;
    const { count, value, right = check.right } = await found.evaluateAll(withSight(observe), check);
    if (value !== undefined && (check.operator ? satisfies(value, { ...check, right }) : value)) return;
    throw failure(check, `${found} has ${count} match(es)`, check.operator && value);
  });
}

// Polls until the page's URL or title satisfies an operator.
async function pageHolds(page, check) {
  await eventually(check.timeout ?? 5000, async () => {
    const value = check.condition === 'url' ? page.url() : await page.title();
    if (!satisfies(value, check)) throw failure(check, 'the page differs', value);
  });
}

// Polls until a synchronous expression is truthy.
async function becomesTrue(page, expression, timeout) {
  const result = await eventually(timeout, async () => {
    const result = await page.evaluate(`((v) => (typeof v?.then === 'function' ? 'promise' : !!v))((${expression}\n))`);
    if (!result) throw new Error(`still falsy after ${timeout} ms: ${expression}`);
    return result;
  });
  if (result === 'promise') throw new Error(`the expression gives a promise: ${expression}`);
}

// Says what was expected and what was found.
function failure({ message, condition, attribute, operator, right }, found, value) {
  const wanted = [condition, attribute, operator, JSON.stringify(right)].filter(Boolean).join(' ');
  const got = value === undefined ? '' : `; got ${JSON.stringify(value)}`;
  return new Error(`${message ? `${message}: ` : ''}expected ${wanted}: ${found}${got}`);
}

// Compares without coercion, except that an ordering reads numeric strings as numbers.
function satisfies(left, { operator, right }) {
  const text = (v) => (typeof v === 'string' ? v : JSON.stringify(v));
  const [a, b] = [left, right].map((v) => (typeof v === 'string' && v.trim() && Number.isFinite(+v) ? +v : v));
  switch (operator) {
    case 'equals': return left === right;
    case 'notEquals': return left !== right;
    case 'exists': return left !== null;
    case 'notExists': return left === null;
    case 'contains': return typeof left === 'string' && left.includes(text(right));
    case 'notContains': return typeof left === 'string' && !left.includes(text(right));
    case 'matches': return left !== null && new RegExp(text(right)).test(text(left));
  }
  return typeof a === typeof b && typeof a !== 'object' && { gt: a > b, gte: a >= b, lt: a < b, lte: a <= b }[operator];
}

// In the page: reads what a condition is about. There is no value if it needs a match and has none, or too many.
function observe(all, { condition, attribute, operator, right, single }, seen) {
  const { rules, isVisible, isDisabled, checkedOf, controlOf } = seen;
  const count = all.length;
  const shown = all.filter(isVisible);
  if (single && (shown.length || count) > 1) return { count };
  const ofAll = { count, present: count > 0, absent: count === 0, visible: shown.length > 0, hidden: shown.length === 0 };
  if (condition in ofAll) return { count, value: ofAll[condition] };
  const e = condition === 'hittable' ? shown[0] : (rules.oneMatch && shown[0]) || all[0];
  if (!e) return { count };
  if (!rules.checksKeepScroll) e.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  if (condition === 'text' && rules.shownText) {
    const isEmpty = seen.isRendered(e, true) && !e.textContent.trim();
    if (!isVisible(e) && !isEmpty && !(e.localName === 'option' && seen.isRendered(e, true))) return { count };
    if (typeof right !== 'string' || operator === 'matches' || seen.keepsSpace(e)) return { count, value: seen.textOf(e) };
    return { count, value: seen.textOf(e), right: /contains/i.test(operator) ? right.replace(/\s+/g, ' ') : seen.fold(right) };
  }
  const box = e.getBoundingClientRect();
  const control = controlOf(e);
  const disabled = isDisabled(e) || isDisabled(control);
  const checked = checkedOf(e.control ?? control);
  const value = {
    hittable: e.contains(e.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)),
    enabled: !disabled,
    disabled,
    checked: checked === 'true',
    unchecked: checked === 'false',
    focused: [e, control].some((one) => one.getRootNode().activeElement === one),
    text: seen.textOf(e),
    value: e.isContentEditable ? e.innerText.trim() : e.value ?? control.value,
    attribute: attribute && e.getAttribute(attribute),
  }[condition];
  return { count, value };
}
