import collapse from '@alpinejs/collapse';
import focus from '@alpinejs/focus';
import Alpine from 'alpinejs';
import {bug, save} from './shared/app.js';

Alpine.plugin([collapse, focus]);
Alpine.magic('bug', () => bug);

Alpine.data('like', () => ({
  likes: 7,
  async like() {
    this.likes++;
    if (!(await save()).ok) this.likes--;
  },
}));

Alpine.data('toast', () => ({
  shown: false,
  show() {
    this.shown = bug !== 'no-toast';
    setTimeout(() => (this.shown = false), 1500);
  },
}));

Alpine.start();
