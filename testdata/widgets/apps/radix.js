import {AlertDialog, Checkbox, ContextMenu, DropdownMenu, Popover, Select, Slider, Tabs, Toast} from 'radix-ui';
import {useState} from 'react';
import './radix.css';
import {bug, save} from './shared/app.js';
import {html, mount} from './shared/react.js';

function Discard() {
  const [done, setDone] = useState(false);
  function discard() {
    save();
    setDone(true);
  }
  return html`
    <${AlertDialog.Root}>
      <${AlertDialog.Trigger}>Discard draft<//>
      <${AlertDialog.Portal}>
        <${AlertDialog.Overlay} className="overlay" />
        <${AlertDialog.Content} className="panel centred">
          <${AlertDialog.Title}>Are you sure?<//>
          <${AlertDialog.Description}>It cannot be restored.<//>
          <${AlertDialog.Cancel}>Cancel<//>
          <${AlertDialog.Action} onClick=${discard}>Discard<//>
        <//>
      <//>
    <//>
    <${Toast.Provider}>
      <${Toast.Root} className="panel" open=${done} onOpenChange=${setDone}><${Toast.Title}>Draft discarded<//><//>
      <${Toast.Viewport} className="toasts" />
    <//>`;
}

function Menus() {
  const [chosen, setChosen] = useState('nothing');
  return html`
    <${DropdownMenu.Root}>
      <${DropdownMenu.Trigger}>File<//>
      <${DropdownMenu.Portal}><${DropdownMenu.Content} className="panel">
        <${DropdownMenu.Item}>Print<//>
        <${DropdownMenu.Sub}>
          <${DropdownMenu.SubTrigger}>Share<//>
          <${DropdownMenu.Portal}><${DropdownMenu.SubContent} className="panel">
            <${DropdownMenu.Item} disabled=${bug === 'disabled-item'} onSelect=${() => setChosen('mail')}>By mail<//>
          <//><//>
        <//>
      <//><//>
    <//>
    <${ContextMenu.Root}>
      <${ContextMenu.Trigger}>budget.ods<//>
      <${ContextMenu.Portal}><${ContextMenu.Content} className="panel">
        <${ContextMenu.Item} onSelect=${() => setChosen('pin')}>Pin<//>
      <//><//>
    <//>
    <p data-testid="chosen">${chosen}</p>`;
}

function Fruit() {
  return html`
    <${Select.Root}>
      <${Select.Trigger} aria-label="Fruit"><${Select.Value} placeholder="Pick one" /><//>
      <${Select.Portal}><${Select.Content} className="panel" position="popper"><${Select.Viewport}>
        ${['Fig', 'Pear', 'Plum'].map((fruit) => html`<${Select.Item} key=${fruit} value=${fruit}><${Select.ItemText}>${fruit}<//><//>`)}
      <//><//><//>
    <//>`;
}

function Settings() {
  return html`
    <${Tabs.Root} defaultValue="profile">
      <${Tabs.List}><${Tabs.Trigger} value="profile">Profile<//><${Tabs.Trigger} value="billing">Billing<//><//>
      <${Tabs.Content} value="profile">Your public name<//>
      <${Tabs.Content} value="billing">No invoices yet<//>
    <//>
    <form>
      <${Checkbox.Root} id="terms" className="box"><${Checkbox.Indicator}>✓<//><//>
      <label htmlFor="terms">Accept the terms</label>
    </form>
    <${Slider.Root} className="slider" defaultValue=${[20]} step=${10} data-testid="zoom">
      <${Slider.Track} /><${Slider.Thumb} className="box" aria-label="Zoom" />
    <//>
    <${Popover.Root}>
      <${Popover.Trigger}>Size<//>
      <${Popover.Portal}><${Popover.Content} className="panel"><label>Width <input defaultValue="100" /></label><//><//>
    <//>`;
}

mount(Discard, Menus, Fruit, Settings);
