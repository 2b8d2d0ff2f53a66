export default {
  template: `<svg role="img" width="90" height="60"><title>Sales by month</title>
    <rect v-for="month in 3" :x="month * 20" :y="60 - month * 15" width="15" :height="month * 15" /></svg>`,
};
