<script>
  const cards = $state({Design: 'To do', Launch: 'To do'});
</script>

{#each ['To do', 'Done'] as column}
  <section aria-label={column} ondragover={(event) => event.preventDefault()}
    ondrop={(event) => (cards[event.dataTransfer.getData('text/plain')] = column)}>
    {#each Object.keys(cards).filter((card) => cards[card] === column) as card (card)}
      <article draggable="true" ondragstart={(event) => event.dataTransfer.setData('text/plain', card)}>{card}</article>
    {/each}
  </section>
{/each}

<style>
  section { float: left; width: 200px; height: 120px; border: 1px solid gray }
  article { margin: 8px; padding: 8px; background: #eee }
</style>
