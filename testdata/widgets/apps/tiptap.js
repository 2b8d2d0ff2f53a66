import {Editor} from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import {bug} from './shared/app.js';

const editor = new Editor({
  element: document.getElementById('editor'),
  extensions: [StarterKit],
  content: '<p>First draft</p>',
  editorProps: {attributes: {role: 'textbox', 'aria-label': 'Article'}},
  onUpdate: () => (document.getElementById('words').textContent = `Words: ${editor.getText().match(/\S+/g)?.length ?? 0}`),
});

document.getElementById('bold').addEventListener('click', () => {
  if (bug !== 'dead-button') editor.chain().focus().toggleBold().run();
});
