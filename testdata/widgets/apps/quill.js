import 'quill/dist/quill.snow.css';
import Quill from 'quill';
import {bug, save} from './shared/app.js';

const quill = new Quill('#editor', {theme: 'snow', modules: {toolbar: [[{header: [1, 2, false]}], ['bold', 'italic']]}});

document.getElementById('post').addEventListener('click', async () => {
  const comment = quill.getText().trim();
  await save();
  document.getElementById('posted').textContent = bug === 'cut-text' ? comment.slice(0, -1) : comment;
  quill.setText('');
});
