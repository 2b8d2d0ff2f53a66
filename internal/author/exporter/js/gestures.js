// Scrolls an element into view and gives its centre and size. A point is returned as it is.
async function centreOf(place) {
  if (!place.boundingBox) return place;
  await place.evaluate((e) => e.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' }));
  const { x, y, width, height } = await place.boundingBox();
  return { x: x + width / 2, y: y + height / 2, width, height };
}

// Drags between two points or elements.
async function dragMouse(page, from, to, { steps = 10 } = {}) {
  const start = await centreOf(from);
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  const end = await centreOf(to);
  await page.mouse.move(end.x, end.y, { steps });
  await page.mouse.move(end.x, end.y); // a drop needs a dragover after the dragenter
  await page.mouse.up();
}

// Drags a finger, frame by frame, so that it does not read as a flick.
async function swipe(page, from, to, { steps = 10, duration = 300 } = {}) {
  const session = await devtools(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const start = Date.now();
  await touch('touchStart', { x: from.x, y: from.y });
  for (let i = 1; i <= steps; i++) {
    const share = i / steps;
    while (Date.now() < start + duration * share) await page.evaluate(() => new Promise(requestAnimationFrame));
    await touch('touchMove', { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
  }
  await touch('touchEnd');
}

// Swipes from an element's centre, and ends inside the viewport.
async function swipeFrom(page, element, direction, options = {}) {
  const from = await centreOf(element);
  const [axis, size] = direction === 'left' || direction === 'right' ? ['x', from.width] : ['y', from.height];
  const distance = options.distance ?? Math.min(size * 0.6, 96);
  const end = from[axis] + (direction === 'left' || direction === 'up' ? -distance : distance);
  const edge = await page.evaluate(() => ({ x: innerWidth - 1, y: innerHeight - 1 }));
  await swipe(page, from, { ...from, [axis]: Math.max(1, Math.min(end, edge[axis])) }, options);
}

// Pinches with two fingers; a factor above 1 zooms in.
async function pinch(page, scaleFactor, centre) {
  centre ??= await page.evaluate(() => ({ x: innerWidth / 2, y: innerHeight / 2 }));
  await (await devtools(page)).send('Input.synthesizePinchGesture', { ...centre, scaleFactor, gestureSourceType: 'touch' });
}
