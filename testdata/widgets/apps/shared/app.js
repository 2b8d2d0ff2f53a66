// The name of the fault that this page is to have, or null.
export const bug = new URLSearchParams(location.search).get('bug');

export async function post(path) {
  const response = await fetch(path, {method: 'POST'});
  return {ok: response.ok, ...await response.json()};
}

export const save = () => post('/api/save');

export async function findCities(part) {
  const response = await fetch(`/api/cities?q=${encodeURIComponent(part)}`);
  return response.json();
}

export const people = ['Nora', 'Emil', 'Tove', 'Ivan', 'Ruth', 'Omar', 'Alba'].map((name, index) => ({name, age: 50 - index * 4}));
