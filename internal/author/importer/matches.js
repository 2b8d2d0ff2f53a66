(found, counts, { attributes = {}, properties = {} }) => {
  const has = (got, want) => got === want || Object(got) === got && Object(want) === want && all(got, want);
  const all = (got, want) => Object.keys(want).every(key => has(got[key], want[key]));
  return counts(found.length) && found.every(e =>
    all(e, properties) && Object.keys(attributes).every(name => e.getAttribute(name) === attributes[name]));
}
