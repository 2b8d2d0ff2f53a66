import 'element-plus/dist/index.css';
import {
  ElButton, ElCascader, ElDatePicker, ElForm, ElFormItem, ElInput, ElInputNumber, ElMessage, ElMessageBox, ElOption,
  ElPagination, ElRadio, ElRadioGroup, ElSelect, ElTable, ElTableColumn,
} from 'element-plus';
import {createApp} from 'vue';
import {bug, people, save} from './shared/app.js';

createApp({
  components: {
    ElButton, ElCascader, ElDatePicker, ElForm, ElFormItem, ElInput, ElInputNumber, ElOption, ElPagination, ElRadio,
    ElRadioGroup, ElSelect, ElTable, ElTableColumn,
  },
  data: () => ({
    form: {email: '', room: '', day: '2031-03-10', guests: 1, meal: 'None', place: []},
    emailRule: {type: bug === 'lax-rule' ? 'string' : 'email', required: true, message: 'Not a valid address', trigger: 'blur'},
    places: [{value: 'Norway', label: 'Norway', children: [{value: 'Bergen', label: 'Bergen'}]}],
    people,
    page: 1,
  }),
  methods: {
    async book() {
      if (!await this.$refs.form.validate().catch(() => false)) return;
      await save();
      ElMessage.success('Booking saved');
      if (bug === 'two-messages') ElMessage.success('Booking saved');
    },
    async remove({name}) {
      await ElMessageBox.confirm(`Remove ${name}?`, 'Confirm');
      this.people = this.people.filter((person) => person.name !== name);
    },
  },
  template: `
    <el-form ref="form" :model="form" label-width="90px">
      <el-form-item label="Email" prop="email" :rules="emailRule"><el-input v-model="form.email" /></el-form-item>
      <el-form-item label="Room">
        <el-select v-model="form.room" placeholder="Choose a room">
          <el-option v-for="room in ['Single', 'Double', 'Suite']" :key="room" :label="room" :value="room" />
        </el-select>
      </el-form-item>
      <el-form-item label="Arrival"><el-date-picker v-model="form.day" value-format="YYYY-MM-DD" /></el-form-item>
      <el-form-item label="Guests"><el-input-number v-model="form.guests" :min="1" /></el-form-item>
      <el-form-item label="Meal">
        <el-radio-group v-model="form.meal"><el-radio value="None">None</el-radio><el-radio value="Breakfast">Breakfast</el-radio></el-radio-group>
      </el-form-item>
      <el-form-item label="Place"><el-cascader v-model="form.place" :options="places" placeholder="Where to" /></el-form-item>
      <el-button type="primary" @click="book">Book</el-button>
    </el-form>
    <p data-testid="summary">{{ form.room || 'No room' }} for {{ form.guests }} on {{ form.day }}</p>
    <el-table :data="people.slice(page * 4 - 4, page * 4)">
      <el-table-column prop="name" label="Name" />
      <el-table-column label="Actions"><template #default="{row}"><el-button link @click="remove(row)">Remove</el-button></template></el-table-column>
    </el-table>
    <el-pagination v-model:current-page="page" layout="prev, pager, next" :page-size="4" :total="people.length" />`,
}).mount('#app');
