// The field Given: a chip for each condition, a place to type, and a list of offers.
//
// Quasar's select would not do. It drops the typing when it loses the focus, and takes the focus
// back when its list closes. Here the server never moves the focus, and never takes typing away.
export default {
  template: `<div class="givens">
    <div class="field" @click.self="$refs.input.focus()">
      <label :for="$attrs.id + '-text'" class="quiet">Given</label>
      <q-chip v-for="each in givens" :key="each" dense removable :label="each" :title="each"
        :remove-aria-label="'Remove ' + each" @remove="$emit('remove', { text: each })" />
      <input ref="input" :id="$attrs.id + '-text'" v-model="typed" autocomplete="off" spellcheck="false"
        role="combobox" :aria-expanded="isListed" :aria-controls="$attrs.id + '-list'"
        :aria-activedescendant="active < 0 ? null : $attrs.id + '-' + active"
        :placeholder="givens.length ? '' : 'Pick a value, or type a condition such as price < 1200'"
        @click="isOpen = true" @input="isOpen = true; refusal = ''" @blur="isOpen = false" @keydown="press" />
    </div>
    <div v-if="refusal" class="bad" role="alert">{{ refusal }}</div>
    <ul v-if="isListed" ref="list" :id="$attrs.id + '-list'" role="listbox" tabindex="-1" @mousedown.prevent>
      <li v-for="(each, at) in offers" :key="each" :id="$attrs.id + '-' + at" role="option"
        :aria-selected="at === active" @click="pick(each)">{{ each }}{{ each.endsWith(" ") ? "…" : "" }}</li>
    </ul>
  </div>`,
  props: { givens: Array, offers: Array },
  emits: ["typed", "add", "remove"],
  data: () => ({ typed: "", refusal: "", isOpen: false, active: -1 }),
  computed: {
    isListed() {
      return this.isOpen && this.offers.length > 0;
    },
  },
  watch: {
    typed(text) {
      this.active = -1;
      this.$emit("typed", { text });
    },
  },
  methods: {
    press(event) {
      if (event.isComposing) return;
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const offer = this.isListed ? this.offers[this.active] : undefined;
      if (step) {
        event.preventDefault();
        this.isOpen = true;
        this.active = Math.max(-1, Math.min(this.offers.length - 1, this.active + step));
        this.$refs.list?.children[this.active]?.scrollIntoView({ block: "nearest" });
      } else if (event.key === "Enter" || event.key === "Tab") {
        if (offer?.endsWith(" ")) event.preventDefault(); // its number is still to be typed
        offer ? this.pick(offer) : this.add(this.typed);
      } else if (event.key === "Escape") {
        this.isOpen = false;
      }
    },
    // An offer that ends in a space is only the opening of a condition.
    pick(offer) {
      if (offer.endsWith(" ")) Object.assign(this, { typed: offer, isOpen: false, active: -1 });
      else this.add(offer);
    },
    add(text) {
      if (!text.trim()) return;
      Object.assign(this, { typed: "", refusal: "", isOpen: false, active: -1 });
      this.$emit("add", { text });
    },
    // The server calls this. The text returns to the field, to be mended.
    refuse(text, refusal) {
      const isOpen = document.activeElement === this.$refs.input;
      Object.assign(this, { typed: this.typed || text, refusal, isOpen });
    },
  },
};
