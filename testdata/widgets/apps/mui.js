import {
  Accordion, AccordionDetails, AccordionSummary, Alert, Autocomplete, Button, Dialog, DialogActions, DialogContent, DialogTitle,
  FormControlLabel, Menu, MenuItem, Radio, RadioGroup, Slider, Snackbar, Switch, Table, TableBody, TableCell,
  TableHead, TablePagination, TableRow, TableSortLabel, TextField, Tooltip,
} from '@mui/material';
import {useState} from 'react';
import {bug, findCities, people, post, save} from './shared/app.js';
import {html, mount} from './shared/react.js';

function Rename() {
  const [open, setOpen] = useState(false);
  const [draft, setDraft] = useState('');
  const [result, setResult] = useState(null);
  async function submit() {
    const reply = await save();
    setOpen(false);
    setResult(reply.ok ? `Renamed to ${draft}` : reply.error);
  }
  return html`
    <${Button} onClick=${() => setOpen(true)}>Rename board<//>
    <${Dialog} open=${open} onClose=${() => setOpen(false)}>
      <${DialogTitle}>New name<//>
      <${DialogContent}><${TextField} label="Board name" margin="dense" value=${draft} onChange=${(event) => setDraft(event.target.value)} /><//>
      <${DialogActions}><${Button} onClick=${submit}>Save<//><//>
    <//>
    <${Snackbar} open=${result !== null}><${Alert}>${result}<//><//>`;
}

function Choices() {
  const [cities, setCities] = useState([]);
  return html`
    <${TextField} select label="Priority" defaultValue="Low" sx=${{width: 200, mb: 2}}>
      ${['Low', 'High', 'Urgent'].map((level) => html`<${MenuItem} key=${level} value=${level}>${level}<//>`)}
    <//>
    <${Autocomplete} options=${cities} onInputChange=${async (event, part) => setCities(await findCities(part))}
      renderInput=${(params) => html`<${TextField} ...${params} label="City" />`} />`;
}

function Actions() {
  const [anchor, setAnchor] = useState(null);
  const [note, setNote] = useState('');
  const [busy, setBusy] = useState(false);
  function choose(action) {
    setNote(`Chose ${action}`);
    setAnchor(null);
  }
  async function exportRows() {
    setBusy(true);
    setNote(`Exported ${(await post('/api/export')).rows} rows`);
    setBusy(false);
  }
  return html`
    <${Button} onClick=${(event) => setAnchor(event.currentTarget)}>More<//>
    <${Menu} anchorEl=${anchor} open=${anchor !== null} onClose=${() => setAnchor(null)}>
      ${['Duplicate', 'Move'].map((action) => html`<${MenuItem} key=${action} onClick=${() => choose(action)}>${action}<//>`)}
    <//>
    <${Tooltip} title="Writes a CSV file" describeChild><span><${Button} loading=${busy} onClick=${exportRows}>Export<//></span><//>
    <p>${note}</p>`;
}

function Settings() {
  return html`
    <${FormControlLabel} label="Weekly digest" control=${html`<${Switch} checked=${bug === 'stuck-switch' ? false : undefined} />`} />
    <${RadioGroup} row defaultValue="Monthly">
      ${['Monthly', 'Yearly'].map((term) => html`<${FormControlLabel} key=${term} value=${term} label=${term} control=${html`<${Radio} />`} />`)}
    <//>
    <${Slider} aria-label="Volume" defaultValue=${30} step=${10} />
    <${Accordion}><${AccordionSummary}>Advanced<//><${AccordionDetails}>Logs are kept for a week.<//><//>`;
}

function People() {
  const [page, setPage] = useState(0);
  const [sorted, setSorted] = useState(false);
  const rows = sorted ? people.toSorted((a, b) => a.name.localeCompare(b.name)) : people;
  return html`
    <${Table} size="small">
      <${TableHead}><${TableRow}><${TableCell}><${TableSortLabel} active=${sorted} onClick=${() => setSorted(true)}>Person<//><//><//><//>
      <${TableBody}>${rows.slice(page * 5, page * 5 + 5).map(({name}) => html`<${TableRow} key=${name}><${TableCell}>${name}<//><//>`)}<//>
    <//>
    <${TablePagination} component="div" count=${rows.length} page=${page} rowsPerPage=${5} rowsPerPageOptions=${[]}
      onPageChange=${(event, next) => setPage(next)} />`;
}

mount(Rename, Choices, Actions, Settings, People);
