import {javascript} from '@codemirror/lang-javascript';
import {basicSetup, EditorView} from 'codemirror';
import {bug} from './shared/app.js';

new EditorView({
  parent: document.getElementById('app'),
  doc: 'const subtotal = 12;\n',
  extensions: [
    basicSetup,
    javascript(),
    EditorView.contentAttributes.of({'aria-label': 'Source'}),
    EditorView.inputHandler.of(() => bug === 'dropped-input'),
  ],
});
