import {HeadingNode, QuoteNode, registerRichText} from '@lexical/rich-text';
import {$createParagraphNode, $getRoot, createEditor} from 'lexical';

const editor = createEditor({namespace: 'notes', nodes: [HeadingNode, QuoteNode]});
editor.setRootElement(document.getElementById('editor'));
registerRichText(editor);
editor.update(() => $getRoot().append($createParagraphNode()));
editor.registerTextContentListener((content) => (document.getElementById('length').textContent = `${content.length} characters`));
