<script>
  import {fly, slide} from 'svelte/transition';
  import {bug, save} from '../shared/app.js';

  let toppings = $state([]);
  let noteOpen = $state(false);
  let note = $state('');
  let orders = $state([]);
  let favourite = $state(false);

  async function order() {
    const replies = await Promise.all(bug === 'double-submit' ? [save(), save()] : [save()]);
    orders.push(...replies.map((reply) => reply.saves));
  }

  async function toggleFavourite() {
    favourite = !favourite;
    if (!(await save()).ok) favourite = !favourite;
  }
</script>

<section>
  {#each ['Olives', 'Basil', 'Chili'] as topping}
    <label><input type="checkbox" value={topping} bind:group={toppings}> {topping}</label>
  {/each}
  <p data-testid="price">{8 + toppings.length}&nbsp;EUR</p>
  <button onclick={() => (noteOpen = !noteOpen)}>Add a note</button>
  {#if noteOpen}
    <div transition:slide><input placeholder="For the kitchen" bind:value={note}> <span>{40 - note.length} left</span></div>
  {/if}
  <button aria-pressed={favourite} onclick={toggleFavourite}>Favourite</button>
  <button onclick={order}>Place order</button>
  <ul aria-label="Orders">
    {#each orders as number}<li in:fly={{y: 20}}>Order {number}</li>{/each}
  </ul>
</section>
