import htm from 'htm';
import {createElement} from 'react';
import {createRoot} from 'react-dom/client';

export const html = htm.bind(createElement);

// Renders each component in a section of its own.
export function mount(...components) {
  const sections = components.map((Component, index) => html`<section key=${index}><${Component} /></section>`);
  createRoot(document.getElementById('app')).render(sections);
}
