import Sortable from 'sortablejs';
import {createApp} from 'vue';
import './vue.css';
import {bug, findCities, save} from './shared/app.js';

createApp({
  data: () => ({bio: '', error: '', tags: ['red', 'green', 'blue'], step: 1, part: '', cities: [], songs: ['Dawn', 'Noon', 'Dusk'], day: '', seats: 2}),
  watch: {
    part(part) {
      clearTimeout(this.timer);
      this.timer = setTimeout(async () => (this.cities = await findCities(part)), 400);
    },
  },
  mounted() {
    Sortable.create(this.$refs.songs, {
      animation: 150,
      onEnd: ({oldIndex, newIndex}) => this.songs.splice(newIndex, 0, ...this.songs.splice(oldIndex, 1)),
    });
  },
  methods: {
    async saveBio() {
      this.error = (await save()).error ?? '';
    },
  },
  template: `
    <form @submit.prevent="saveBio">
      <label>Bio <textarea v-model.trim="bio"></textarea></label> <button :disabled="!bio">Save bio</button>
      <p v-if="error" role="alert">{{ error }}</p>
    </form>
    <TransitionGroup tag="ul" name="fade" aria-label="Tags">
      <li v-for="(tag, index) in tags" :key="tag">{{ tag }} <button @click="tags.splice(index, 1)">Remove</button></li>
    </TransitionGroup>
    <Transition name="fade" mode="out-in">
      <section :key="step"><h2>Step {{ step }}</h2><button @click="step++">Continue</button></section>
    </Transition>
    <section><input v-model="part" placeholder="Destination"> <button v-for="city in cities" :key="city">{{ city }}</button></section>
    <ol ref="songs" aria-label="Playlist"><li v-for="song in songs" :key="song">{{ song }}</li></ol>
    <p data-testid="order">{{ songs.join(', ') }}</p>
    <label>Day <input type="date" v-model="day"></label> <label>Seats <input type="number" v-model="seats"></label>
    <p data-testid="trip">{{ seats }} seats on {{ day }}</p>`,
}).mount('#app');

if (bug === 'throws-on-load') throw new Error('The session tracker has no key');
