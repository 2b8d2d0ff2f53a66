import {createApp} from 'vue';
import {createRouter, createWebHistory} from 'vue-router';

const router = createRouter({
  history: createWebHistory('/split/'),
  routes: [
    {path: '/', component: {template: '<h1>Dashboard</h1>'}},
    {path: '/reports', component: () => import('./split/reports.js')},
  ],
});

createApp({
  data: () => ({code: '', problem: ''}),
  methods: {
    async redeem() {
      const {validate} = await import('./split/vouchers.js');
      this.problem = await validate(this.code);
    },
  },
  template: `
    <nav><RouterLink to="/">Home</RouterLink> <RouterLink to="/reports">Reports</RouterLink></nav>
    <RouterView />
    <form @submit.prevent="redeem"><label>Voucher <input v-model="code"></label> <button>Redeem</button></form>
    <p v-if="problem" role="alert">{{ problem }}</p>`,
}).use(router).mount('#app');

// Loaded in the background; no job looks at what it adds.
import('./split/support.js');
