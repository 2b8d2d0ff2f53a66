import {mount} from 'svelte';
import Board from './svelte/Board.svelte';
import Order from './svelte/Order.svelte';

for (const component of [Order, Board]) mount(component, {target: document.getElementById('app')});
