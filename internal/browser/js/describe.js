// Describes the first matches of a selector. A password is never read.
(api, parts, detail, limit) => {
  const MAX_TEXT = 1000, MAX_ATTRIBUTE = 300, MAX_ATTRIBUTES = 50;
  const STYLES = ['display', 'visibility', 'opacity', 'position', 'z-index', 'overflow', 'pointer-events', 'color', 'background-color', 'font-size'];

  const read = (el) => ({
    text: api.clip(api.textOf(el), MAX_TEXT),
    attributes: Object.fromEntries(el.getAttributeNames().filter((name) => name !== 'value' || !api.isPassword(el))
      .slice(0, MAX_ATTRIBUTES).map((name) => [name, api.clip(el.getAttribute(name) ?? '', MAX_ATTRIBUTE)])),
  });

  const properties = (el) => {
    const style = getComputedStyle(el), value = api.isPassword(el) || el.localName === 'li' ? null : api.liveValue(el);
    return {
      ...read(el), role: api.roleOf(el), name: api.clip(api.nameOf(el), MAX_ATTRIBUTE), enabled: api.enabled(el), checked: api.checkedState(el) === 'mixed' ? null : api.checkedState(el),
      value: value === null ? null : api.clip(String(value), MAX_TEXT),
      styles: Object.fromEntries(STYLES.map((name) => [name, style.getPropertyValue(name)])),
    };
  };

  const hit = (el) => {
    const point = api.centre(el), top = point && api.topmostAt(point), found = {element: api.preview(el), hittable: false};
    if (!api.visible(el)) return {...found, why: api.hiddenBy(el)};
    if (!top) return {...found, why: 'it is outside the viewport'};
    return api.within(top, el) ? {...found, hittable: true, point} : {...found, why: 'it is covered', coveredBy: api.preview(top)};
  };

  const matches = api.query(parts);
  return {
    count: matches.length,
    elements: matches.slice(0, limit).map((el) =>
      ({tag: el.localName, box: el.getBoundingClientRect().toJSON(), visible: api.visible(el), ...{read, properties, hit}[detail](el)})),
  };
}
