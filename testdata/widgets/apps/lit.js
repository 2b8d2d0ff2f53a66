import {css, html, LitElement} from 'lit';
import {bug} from './shared/app.js';

class TaskRow extends LitElement {
  static properties = {task: {}};
  static styles = css`:host { display: contents }`;

  render() {
    const announce = (name) => () => this.dispatchEvent(new Event(name));
    return html`<div role="listitem">
      <label><input type="checkbox" .checked=${this.task.done} @change=${announce('toggled')}> ${this.task.name}</label>
      <button aria-label="Drop ${this.task.name}" @click=${announce('dropped')}>×</button>
    </div>`;
  }
}

class ConfirmButton extends LitElement {
  get dialog() {
    return this.renderRoot.querySelector('dialog');
  }

  confirm() {
    this.dispatchEvent(new Event('confirmed'));
    if (bug !== 'stuck-dialog') this.dialog.close();
  }

  render() {
    return html`<button @click=${() => this.dialog.showModal()}><slot></slot></button>
      <dialog aria-label="Confirmation"><p>This cannot be undone.</p><button @click=${this.confirm}>Go ahead</button></dialog>`;
  }
}

class TaskList extends LitElement {
  static properties = {tasks: {state: true}};

  constructor() {
    super();
    this.tasks = [{name: 'Water plants', done: false}, {name: 'Pay rent', done: false}];
  }

  add(event) {
    event.preventDefault();
    this.tasks = [...this.tasks, {name: new FormData(event.target).get('name'), done: false}];
    event.target.reset();
  }

  toggle(task) {
    this.tasks = this.tasks.map((each) => (each === task ? {...task, done: !task.done} : each));
  }

  drop(task) {
    if (bug !== 'not-dropped') this.tasks = this.tasks.filter((each) => each !== task);
  }

  render() {
    return html`<form @submit=${this.add}><input name="name" placeholder="New task"></form>
      <div role="list">${this.tasks.map((task) => html`
        <task-row .task=${task} @toggled=${() => this.toggle(task)} @dropped=${() => this.drop(task)}></task-row>`)}
      </div>
      <p role="status">
        ${this.tasks.filter((task) => !task.done).length}
        left
      </p>
      <confirm-button @confirmed=${() => (this.tasks = [])}>Clear all</confirm-button>`;
  }
}

customElements.define('task-row', TaskRow);
customElements.define('confirm-button', ConfirmButton);
customElements.define('task-list', TaskList);
document.getElementById('app').append(new TaskList());
