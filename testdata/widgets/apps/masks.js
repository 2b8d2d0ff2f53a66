import {Maskito} from '@maskito/core';
import {maskitoDateOptionsGenerator, maskitoNumberOptionsGenerator} from '@maskito/kit';
import IMask from 'imask';
import {OTPInput} from 'input-otp';
import {useState} from 'react';
import {bug, save} from './shared/app.js';
import {html, mount} from './shared/react.js';

const byId = (id) => document.getElementById(id);

IMask(byId('phone'), {mask: bug === 'short-mask' ? '(000) 000-000' : '(000) 000-0000'});
IMask(byId('card'), {mask: '0000 0000 0000 0000'});
IMask(byId('plate'), {mask: 'aa-000', prepareChar: (char) => char.toUpperCase()});
new Maskito(byId('born'), maskitoDateOptionsGenerator({mode: 'dd/mm/yyyy', separator: '/'}));
new Maskito(byId('amount'), maskitoNumberOptionsGenerator({thousandSeparator: ',', maximumFractionDigits: 2, prefix: '$'}));

// One box for each digit, which hands the focus to the next.
const boxes = [...document.querySelectorAll('#pin input')];
boxes.forEach((box, index) => box.addEventListener('input', () => {
  boxes[index + 1]?.focus();
  if (boxes.every((each) => each.value)) byId('unlocked').textContent = `Unlocked with ${boxes.map((each) => each.value).join('')}`;
}));

function OneTimeCode() {
  const [note, setNote] = useState('');
  async function verify(code) {
    await save();
    setNote(code === '482913' ? 'Code accepted' : 'Wrong code');
  }
  const draw = ({slots}) => slots.map((slot, index) => html`<span className="slot" key=${index}>${slot.char}</span>`);
  return html`<${OTPInput} aria-label="Verification code" maxLength=${6} onComplete=${verify} render=${draw} /><p>${note}</p>`;
}

// With its bug, the field is controlled by a state that never changes.
function Reference() {
  const [reference, setReference] = useState('');
  const [sent, setSent] = useState(false);
  const change = (event) => setReference(bug === 'dropped-input' ? '' : event.target.value);
  return html`<label>Reference <input value=${reference} onChange=${change} /></label>
    <button onClick=${() => setSent(true)}>Transfer</button>${sent && html`<p>Transfer sent</p>`}`;
}

mount(OneTimeCode, Reference);
