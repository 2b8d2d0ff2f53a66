import {defineAsyncComponent} from 'vue';

export default {
  components: {Chart: defineAsyncComponent(() => import('./chart.js'))},
  data: () => ({shown: false}),
  template: '<h1>Sales reports</h1><button @click="shown = true">Show chart</button><Chart v-if="shown" />',
};
