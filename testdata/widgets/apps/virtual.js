import {useVirtualizer} from '@tanstack/react-virtual';
import {useRef, useState} from 'react';
import {bug} from './shared/app.js';
import {html, mount} from './shared/react.js';

const tickets = Array.from({length: 10000}, (_, index) => `Ticket ${index + 1}`);

function Tickets() {
  const scroller = useRef(null);
  const [filter, setFilter] = useState('');
  const [opened, setOpened] = useState('');
  const rows = tickets.filter((ticket) => ticket.includes(filter));
  const list = useVirtualizer({count: rows.length, getScrollElement: () => scroller.current, estimateSize: () => 30, overscan: 5});
  const open = (index) => setOpened(`Opened ${(bug === 'wrong-row' ? tickets : rows)[index]}`);
  return html`
    <input placeholder="Filter" value=${filter} onChange=${(event) => setFilter(event.target.value)} />
    <button onClick=${() => list.scrollToIndex(rows.length - 1)}>Jump to the end</button>
    <div ref=${scroller} data-testid="scroller" style=${{height: 300, overflow: 'auto'}}>
      <div role="list" style=${{height: list.getTotalSize(), position: 'relative'}}>
        ${list.getVirtualItems().map(({index, start}) => html`
          <div role="listitem" key=${index} style=${{position: 'absolute', height: 30, transform: `translateY(${start}px)`}}>
            <button onClick=${() => open(index)}>${rows[index]}</button>
          </div>`)}
      </div>
    </div>
    <p role="status">${opened}</p>`;
}

mount(Tickets);
