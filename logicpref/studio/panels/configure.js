// The controls of the tab Configure: a row of buttons for each variable. The server says what
// state each is in. Rows are keyed by name, so a click keeps the focus and the scroll position.
const ROWS_AT_A_TIME = 400; // a browser lays out so many in a moment
const SEARCHED_FROM = 12;

export default {
  template: `<div class="controls">
    <div v-if="controls.length >= ${SEARCHED_FROM}" class="toolbar">
      <q-input v-model="wanted" dense outlined label="Find a variable or a value" class="finder" />
      <q-checkbox v-model="onlyOpen" dense label="Hide what is forced" />
    </div>
    <div v-for="row in shown.slice(0, most)" :key="row.name" class="control" role="group" :aria-label="row.name">
      <span class="name">{{ row.name }}</span>
      <span class="values">
        <button v-for="each in row.buttons" :key="each.value" type="button" :class="[each.state, { suggested: each.advice }]"
          :aria-pressed="each.state === 'chosen'" :title="titles[each.state]"
          @click="$event.detail < 2 && $emit('pick', { name: row.name, value: each.value })"
        >{{ each.value }}<small v-if="each.advice">{{ each.advice }}</small></button>
      </span>
      <div v-if="refusal && refusal.name === row.name" class="refusal" role="alert">
        <div>{{ refusal.message }}</div>
        <q-btn v-for="(each, at) in refusal.repairs" :key="each" no-caps dense outline color="primary"
          :label="each" @click="$event.detail < 2 && $emit('repair', { at })" />
      </div>
    </div>
    <q-btn v-if="shown.length > most" no-caps flat color="primary" @click="most += ${ROWS_AT_A_TIME}"
      :label="'Show more of the ' + shown.length.toLocaleString('en') + ' variables'" />
    <div v-if="!shown.length" class="quiet">No variable matches.</div>
  </div>`,
  props: { controls: Array, refusal: Object },
  emits: ["pick", "repair"],
  data: () => ({
    wanted: "",
    onlyOpen: false,
    most: ROWS_AT_A_TIME,
    titles: {
      chosen: "Chosen. Click to take it back.",
      forced: "The rules and your choices leave only this.",
      closed: "Closed. Click to see why.",
    },
  }),
  computed: {
    shown() {
      const wanted = this.wanted.trim().toLowerCase();
      const has = (text) => text.toLowerCase().includes(wanted);
      return this.controls.filter(
        ({ name, buttons }) =>
          (has(name) || buttons.some((each) => has(each.value))) &&
          !(this.onlyOpen && buttons.some((each) => each.state === "forced")),
      );
    },
  },
};
